#include "server/routing/file_requests.h"

namespace sotto::server {
namespace {

using protocol::FileId;
using protocol::FileLayout;

std::optional<FileId> fileIn(const QJsonObject& fields) {
    return FileId::fromHex(fields["file"_L1].toString());
}

Result<QJsonObject> chunksReply(const Result<qint64>& chunks) {
    return chunks ? Result<QJsonObject>(QJsonObject{{u"chunks"_s, *chunks}}) : chunks.error();
}

Result<QJsonObject> emptyReply(const Result<>& done) {
    return done ? Result<QJsonObject>(QJsonObject()) : done.error();
}

/// `files` has one more than a page if there are more.
Result<QJsonObject> pageReply(const Result<std::vector<ListedFile>>& files) {
    if (!files)
        return files.error();
    QJsonArray page;
    for (const ListedFile& file :
         std::span(*files).first(std::min<qsizetype>(std::ssize(*files), protocol::MaxFilesPerPage))) {
        page.append(QJsonObject{{u"file"_s, file.id.toHex()},
                                {u"size"_s, file.size},
                                {u"complete"_s, file.complete},
                                {u"stored_at"_s, qint64{file.storedAt.count()}}});
    }
    return QJsonObject{{u"files"_s, page}, {u"more"_s, std::ssize(*files) > page.size()}};
}

Result<std::vector<protocol::AccountId>> readersIn(const QJsonObject& fields) {
    if (!fields["accounts"_L1].isArray())
        return ErrorCode::Malformed;
    const QJsonArray accounts = fields["accounts"_L1].toArray();
    if (accounts.size() > protocol::MaxFileReaders)
        return ErrorCode::TooLarge;
    std::vector<protocol::AccountId> readers;
    for (const auto& entry : accounts) {
        const auto account = protocol::AccountId::fromHex(entry.toString());
        if (!account)
            return ErrorCode::Malformed;
        readers.push_back(*account);
    }
    return readers;
}

} // namespace

template <typename Work, typename Done>
void FileRequests::post(Work work, Done done) {
    const auto result = std::make_shared<std::invoke_result_t<Work, FileStore&>>(ErrorCode::ServerStorage);
    m_runner.post([result, work = std::move(work)](FileStore& files) { *result = work(files); },
                  [this, result, done = std::move(done)] {
                      m_node.counters.fileFailures += result->is(ErrorCode::ServerStorage) ? 1 : 0;
                      done(*result);
                  });
}

template <typename Work, typename Done>
void FileRequests::serve(const Request& request, qint64 bytes, Work work, Done done) {
    request.session->beginTransfer(bytes);
    post(std::move(work), [request, bytes, done = std::move(done)](const auto& result) {
        request.answer(done(result));
        request.session->endTransfer(bytes);
    });
}

void FileRequests::limits(const Request& request) {
    serve(
        request, 0,
        [owner = request.session->member().number](FileStore& files) { return files.heldBy(owner); },
        [&policy = m_node.policy.files](const Result<FileAmount>& used) -> Result<QJsonObject> {
            if (!used)
                return used.error();
            return QJsonObject{{u"max_size"_s, policy.maxSize},
                               {u"quota"_s, policy.quota.bytes},
                               {u"used"_s, used->bytes},
                               {u"retention"_s, qint64{policy.retention.value_or(0s).count()}}};
        });
}

void FileRequests::list(const Request& request, const QJsonObject& fields) {
    const auto after = FileId::fromHex(fields["after"_L1].toString());
    if (fields.contains("after"_L1) && !after) {
        request.fail(ErrorCode::Malformed);
        return;
    }
    serve(
        request, 2 * FileLayout::SealedChunk,
        [owner = request.session->member().number, after](FileStore& files) {
            return files.list(owner, after, protocol::MaxFilesPerPage + 1);
        },
        &pageReply);
}

void FileRequests::put(const Request& request, const QJsonObject& fields) {
    const auto file = fileIn(fields);
    const qint64 size = fields["size"_L1].toInteger(-1);
    if (!file || size < 0 || size > FileLayout::MaxSize) {
        request.fail(file && size > 0 ? ErrorCode::FileTooLarge : ErrorCode::Malformed);
        return;
    }
    const Session* session = request.session.get();
    const FileClaim claim{*file, session->member().number, {size}};
    endUploads(claim.owner, [&](const Upload& earlier) { return earlier.claim.id == claim.id; });
    std::vector<UploadPtr>& uploads = m_uploads[claim.owner];
    if (std::ranges::count(uploads, session, &Upload::session) >= protocol::MaxOpenUploads) {
        request.fail(ErrorCode::RateLimited);
        return;
    }

    const UploadPtr upload = uploads.emplace_back(std::make_shared<Upload>(Upload{claim, session}));
    serve(
        request, FileLayout::SealedChunk,
        [claim, &policy = m_node.policy.files, now = m_node.clock.now()](FileStore& files) {
            return files.begin(claim, policy, now);
        },
        [this, upload](const Result<qint64>& chunks) {
            if (chunks && *chunks < upload->claim.layout.chunks())
                upload->nextChunk = *chunks;
            else
                endUploads(upload->claim.owner, [&](const Upload& other) { return &other == upload.get(); });
            return chunksReply(chunks);
        });
}

Result<> FileRequests::receive(const SessionPtr& session, const protocol::ChunkFrame& chunk) {
    const UploadPtr upload = openOn(*session, chunk.file);
    if (!upload)
        return {};
    const FileLayout& layout = upload->claim.layout;
    const qint64 size = chunk.sealed.size();
    if (upload->nextChunk != chunk.index || chunk.index >= layout.chunks() ||
        size != layout.sealedLength(chunk.index))
        return ErrorCode::Malformed;
    upload->nextChunk = chunk.index + 1;
    m_node.counters.fileBytesReceived += size;

    session->beginTransfer(size);
    m_runner.post(
        [upload, index = chunk.index, sealed = chunk.sealed.toByteArray()](FileStore& files) {
            if (upload->written)
                upload->written = files.write(upload->claim, {upload->claim.id, index, sealed});
        },
        [session, size] { session->endTransfer(size); });
    return {};
}

void FileRequests::sync(const Request& request, const QJsonObject& fields) {
    const auto file = fileIn(fields);
    if (!file) {
        request.fail(ErrorCode::Malformed);
        return;
    }
    const AccountNumber owner = request.session->member().number;
    const UploadPtr upload = openOn(*request.session, *file);
    serve(
        request, 0,
        [upload, owner, file = *file, sent = upload ? upload->nextChunk.value_or(0) : 0,
         now = m_node.clock.now()](FileStore& files) -> Result<qint64> {
            if (!upload)
                return files.chunksIfComplete(file, owner);
            auto chunks = upload->written ? files.commit(upload->claim, sent, now) : upload->written.error();
            // After a failed fsync, a second one could succeed for chunks that were lost.
            if (!chunks)
                upload->written = chunks.error();
            return chunks;
        },
        [this, upload, owner](const Result<qint64>& chunks) {
            if (upload && (!chunks || *chunks == upload->claim.layout.chunks()))
                endUploads(owner, [&](const Upload& other) { return &other == upload.get(); });
            return chunksReply(chunks);
        });
}

void FileRequests::get(const Request& request, const QJsonObject& fields) {
    const auto file = fileIn(fields);
    const qint64 first = fields["first"_L1].toInteger(-1);
    const qint64 count = fields["count"_L1].toInteger(-1);
    if (!file || first < 0 || count < 1 || count > protocol::MaxChunksPerGet) {
        request.fail(ErrorCode::Malformed);
        return;
    }
    serve(
        request, count * FileLayout::SealedChunk,
        [file = *file, first, count](FileStore& files) { return files.read(file, first, count); },
        [this, &session = *request.session](const Result<QByteArray>& frames) -> Result<QJsonObject> {
            if (!frames)
                return frames.error();
            session.send(*frames);
            m_node.counters.fileBytesSent += frames->size();
            return QJsonObject();
        });
}

void FileRequests::erase(const Request& request, const QJsonObject& fields) {
    const auto file = fileIn(fields);
    if (!file) {
        request.fail(ErrorCode::Malformed);
        return;
    }
    const AccountNumber owner = request.session->member().number;
    endUploads(owner, [&](const Upload& upload) { return upload.claim.id == *file; });
    serve(
        request, FileLayout::SealedChunk,
        [file = *file, owner](FileStore& files) { return files.erase(file, owner); }, &emptyReply);
}

void FileRequests::hold(const Request& request, const QJsonObject& fields) {
    const auto file = fileIn(fields);
    const auto readers = readersIn(fields);
    if (!file || !readers) {
        request.fail(file ? readers.error().code : ErrorCode::Malformed);
        return;
    }
    serve(
        request, FileLayout::SealedChunk,
        [file = *file, owner = request.session->member().number, readers = *readers](FileStore& files) {
            return files.hold(file, owner, readers);
        },
        &emptyReply);
}

void FileRequests::release(const Request& request, const QJsonObject& fields) {
    const auto file = fileIn(fields);
    if (!file) {
        request.fail(ErrorCode::Malformed);
        return;
    }
    serve(
        request, FileLayout::SealedChunk,
        [file = *file, reader = request.session->member().address.account](FileStore& files) {
            return files.release(file, reader);
        },
        &emptyReply);
}

void FileRequests::closed(const Session& session) {
    endUploads(session.member().number, [&](const Upload& upload) { return upload.session == &session; });
}

void FileRequests::tick(SteadyTime now) {
    if (now < m_nextPurge)
        return;
    m_nextPurge = now + sweepInterval(m_node.policy.files.retention);
    purge([](const Result<>&) {});
}

void FileRequests::purge(std::function<void(const Result<>&)> done) {
    post(
        [&policy = m_node.policy.files, now = m_node.clock.now()](FileStore& files) {
            const WallTime cutoff = policy.retention ? now - *policy.retention : WallTime();
            return files.purge(cutoff, std::max<WallTime>(cutoff, now - policy.unfinishedRetention));
        },
        std::move(done));
}

FileRequests::UploadPtr FileRequests::openOn(const Session& session, const FileId& file) const {
    const auto uploads = m_uploads.find(session.member().number);
    if (uploads == m_uploads.end())
        return nullptr;
    const auto found = std::ranges::find_if(*uploads, [&](const UploadPtr& upload) {
        return upload->session == &session && upload->claim.id == file && upload->nextChunk;
    });
    return found != uploads->end() ? *found : nullptr;
}

void FileRequests::endUploads(AccountNumber owner, const std::function<bool(const Upload&)>& ends) {
    const auto uploads = m_uploads.find(owner);
    if (uploads == m_uploads.end())
        return;
    std::erase_if(*uploads, [&](const UploadPtr& upload) { return ends(*upload); });
    if (uploads->empty())
        m_uploads.erase(uploads);
}

} // namespace sotto::server
