#include "client/core/transfer/uploads.h"

#include "client/core/chat/composer.h"
#include "client/core/transfer/copies.h"
#include "client/core/transfer/copy_reader.h"
#include "client/core/transfer/image_size.h"
#include "client/core/transfer/remarks.h"
#include "client/core/transfer/tag_log.h"
#include "client/core/transfer/upload.h"
#include "client/pictures/metadata.h"

#include <QFileInfo>

namespace sotto::core {
namespace {

/// Small files go one by one, so that their messages keep their order, and never wait for a large one.
constexpr int SmallUploadsAtOnce = 1;
constexpr int LargeUploadsAtOnce = 2;
/// As on every common file system, in UTF-16 units.
constexpr qsizetype LongestOfferedName = 255;
/// A picture's size comes after its metadata and its colour profile.
constexpr qsizetype PictureHeaderSize = qsizetype{1} << 20;

QString asConversation(const QString& typed) {
    return typed.trimmed().toLower();
}

store::StoredUpload draftUpload(const QString& to, const QString& name, const FileRemarks& remarks) {
    return {
        .to = asConversation(to), .name = name.right(LongestOfferedName), .remarks = encodeRemarks(remarks)};
}

Result<> checkRemarks(const FileRemarks& remarks) {
    return remarks.details.caption.isEmpty() ? Result<>() : checkText(remarks.details.caption);
}

bool mustBeCleaned(ByteView start, Metadata metadata) {
    return metadata == Metadata::Remove && pictures::isPicture(start);
}

} // namespace

Uploads::Uploads(const Context& context, Session& session, Composer& composer, FileRecords& fileRecords,
                 TransferList& list, std::function<void()> uploaded)
    : m_context(context), m_session(session), m_composer(composer), m_fileRecords(fileRecords), m_list(list),
      m_uploaded(std::move(uploaded)) {}

void Uploads::adopt(TransferId id, store::StoredUpload upload) {
    m_list.show({.id = id,
                 .direction = Transfer::Direction::Up,
                 .state = upload.stoppedBy ? Transfer::State::Stopped : Transfer::State::Waiting,
                 .conversation = upload.to,
                 .name = upload.name,
                 .size = upload.size,
                 .cause = upload.stoppedBy,
                 .path = upload.path});
    m_items[id].upload = std::move(upload);
    schedule();
}

Result<> Uploads::checkRecipient(const QString& to) {
    return m_context.profile.write([&](Tx tx) { return m_composer.check(tx, to); });
}

Result<TransferId> Uploads::send(const QString& to, const QString& path, Metadata metadata,
                                 const FileRemarks& remarks) {
    if (const auto fit = checkRemarks(remarks); !fit)
        return fit.error();
    if (const auto allowed = checkRecipient(to); !allowed)
        return allowed.error();
    store::StoredUpload upload = draftUpload(to, QFileInfo(path).fileName(), remarks);
    upload.path = QFileInfo(path).absoluteFilePath();
    if (const auto prepared = prepareFromPath(upload, metadata); !prepared)
        return prepared.error();

    // Sending a file again takes the place of an attempt that stopped.
    const auto stopped = std::ranges::find_if(m_items, [&upload](const auto& entry) {
        const store::StoredUpload& earlier = entry.second.upload;
        return earlier.stoppedBy && earlier.to == upload.to && earlier.path == upload.path;
    });
    if (stopped != m_items.end())
        std::ignore = cancel(stopped->first);
    return enqueue(std::move(upload));
}

Result<TransferId> Uploads::sendBytes(const QString& to, const QString& name, ByteView content,
                                      const FileRemarks& remarks) {
    if (const auto fit = checkRemarks(remarks); !fit)
        return fit.error();
    if (const auto allowed = checkRecipient(to); !allowed)
        return allowed.error();
    store::StoredUpload upload = draftUpload(to, name, remarks);
    if (const auto prepared = prepareFromBytes(upload, content, Metadata::Remove); !prepared)
        return prepared.error();
    return enqueue(std::move(upload));
}

Result<TransferId> Uploads::forward(const QString& to, const Attachment& source, Metadata metadata) {
    FileRemarks remarks{source.entry.fileDetails(), true};
    // The original's id would tell that two chats have the same album.
    if (auto& album = remarks.details.album)
        album = Reader(m_context.crypto.sha256({"Sotto album", *album, asConversation(to).toUtf8()}))
                    .fixed<protocol::MessageId>();
    store::StoredUpload upload = draftUpload(to, source.body().name, remarks);
    if (const auto prepared = prepareFromCopy(upload, source, metadata); !prepared)
        return prepared.error();
    return enqueue(std::move(upload));
}

Result<> Uploads::prepareFromCopy(store::StoredUpload& upload, const Attachment& source, Metadata metadata) {
    auto copy = CopyReader::open(m_context.crypto, source.body(), copyPath(m_context, source.record));
    const auto start = copy ? copy->chunk(0) : copy.error();
    if (!start)
        return start.error();
    upload.size = source.body().size;
    if (mustBeCleaned(*start, metadata)) {
        const auto content = upload.size <= pictures::LargestCleaned
                                 ? copy->all()
                                 : Error{ErrorCode::Uncleanable, upload.name};
        return content ? prepareFromBytes(upload, content->view(), metadata) : content.error();
    }
    upload.width = source.body().width;
    upload.height = source.body().height;
    return writeCopy(upload, [&copy](qint64 index) { return copy->chunk(index); });
}

Result<> Uploads::writeCopy(store::StoredUpload& upload, const PlainChunks& content) {
    drawFileKey(m_context.crypto, upload);
    const auto hash = writeSealedCopy(m_context.crypto, upload, content, copyPath(m_context, upload.file));
    if (!hash) {
        QFile::remove(copyPath(m_context, upload.file));
        return hash.error();
    }
    upload.copyHash = *hash;
    return {};
}

std::optional<TransferId> Uploads::find(const QString& to, const QString& path) const {
    const auto source = platform::DiskFile::openSource(path);
    if (!source)
        return std::nullopt;
    const platform::DiskFile::Status status = source->status();
    for (const auto& [id, item] : m_items) {
        const store::StoredUpload& upload = item.upload;
        if (upload.to == asConversation(to) && upload.path == QFileInfo(path).absoluteFilePath() &&
            (upload.copyHash || upload.size == status.size) && upload.modified == status.modified)
            return id;
    }
    return std::nullopt;
}

Result<> Uploads::prepareFromPath(store::StoredUpload& upload, Metadata metadata) {
    const auto source = platform::DiskFile::openSource(upload.path);
    if (!source)
        return source.error();
    const platform::DiskFile::Status status = source->status();
    upload.modified = status.modified;
    std::array<std::uint8_t, pictures::SignatureSize> signature{};
    const auto start = source->read(0, signature);
    if (!start)
        return start.error();
    const bool isCleaned = mustBeCleaned(*start, metadata);
    if (isCleaned && status.size > pictures::LargestCleaned)
        return Error{ErrorCode::Uncleanable, upload.name};
    if (status.size > SmallFileSize && !isCleaned) {
        QByteArray head(PictureHeaderSize, Qt::Uninitialized);
        const auto header = source->read(0, mutableBytes(head));
        const QSize pixels = imageSize(header ? *header : ByteView());
        upload.width = pixels.width();
        upload.height = pixels.height();
        upload.size = status.size;
        upload.copyHash.reset();
        drawFileKey(m_context.crypto, upload);
        return TagLog::create(m_fileRecords.tagLogPath(upload.file), status);
    }

    // One byte more shows a file that is still growing.
    SecretBytes buffer(status.size + 1);
    const auto content = source->read(0, buffer.writable());
    if (!content)
        return content.error();
    if (content->size() != status.size || source->status().modified != status.modified)
        return Error{ErrorCode::FileChanged, upload.path};
    return prepareFromBytes(upload, *content, metadata);
}

Result<> Uploads::prepareFromBytes(store::StoredUpload& upload, ByteView content, Metadata metadata) {
    std::optional<QByteArray> cleaned;
    if (mustBeCleaned(content, metadata)) {
        cleaned = pictures::withoutMetadata(content);
        if (!cleaned)
            return Error{ErrorCode::Uncleanable, upload.name};
        content = *cleaned;
    }
    upload.size = content.size();
    const QSize pixels = imageSize(content);
    upload.width = pixels.width();
    upload.height = pixels.height();
    return writeCopy(upload, [content, layout = protocol::FileLayout{upload.size}](qint64 index) {
        return content.sliced(index * protocol::FileLayout::PlainChunk, layout.plainLength(index));
    });
}

Result<TransferId> Uploads::enqueue(store::StoredUpload upload) {
    auto id = m_context.profile.write(
        [&](Tx tx) -> Result<TransferId> { return tx.transfers().add(upload.clone()); });
    if (id)
        adopt(*id, std::move(upload));
    else
        QFile::remove(m_fileRecords.companionPath(upload));
    return id;
}

Result<> Uploads::startOver(TransferId id) {
    const store::StoredUpload& old = m_items.at(id).upload;
    store::StoredUpload upload = old.clone();
    upload.stoppedBy.reset();
    // The user chose an original for what the file was then.
    if (auto prepared = prepareFromPath(upload, Metadata::Remove); !prepared)
        return prepared;
    auto replaced = m_context.profile.write([&](Tx tx) -> Result<> {
        tx.transfers().replace(id, upload.clone());
        m_fileRecords.discardUpload(tx, old.file);
        return {};
    });
    if (replaced)
        adopt(id, std::move(upload));
    else
        QFile::remove(m_fileRecords.companionPath(upload));
    return replaced;
}

Result<> Uploads::saveStop(TransferId id, std::optional<Error> cause) {
    store::StoredUpload& upload = m_items.at(id).upload;
    upload.stoppedBy = cause;
    const Transfer::State state = cause ? Transfer::State::Stopped : Transfer::State::Waiting;
    m_list.setState(id, state, std::move(cause));
    return m_context.profile.write([&](Tx tx) -> Result<> {
        tx.transfers().replace(id, upload.clone());
        return {};
    });
}

Result<> Uploads::resume(TransferId id) {
    const store::StoredUpload& upload = m_items.at(id).upload;
    if (!upload.stoppedBy)
        return {};
    const ErrorCode cause = upload.stoppedBy->code;
    if (!upload.path.isEmpty() && (cause == ErrorCode::FileChanged || cause == ErrorCode::Damaged))
        return startOver(id);
    auto saved = saveStop(id, std::nullopt);
    schedule();
    return saved;
}

Result<> Uploads::cancel(TransferId id) {
    Item& item = m_items.at(id);
    item.thread.reset();
    auto removed = m_context.profile.write([&](Tx tx) -> Result<> {
        tx.transfers().remove(id);
        m_fileRecords.discardUpload(tx, item.upload.file);
        return {};
    });
    if (removed) {
        m_items.erase(id);
        m_list.setState(id, Transfer::State::Abandoned, Error{ErrorCode::Cancelled, {}});
    } else {
        std::ignore = saveStop(id, removed.error());
    }
    schedule();
    return removed;
}

Result<> Uploads::cancelFile(const protocol::FileId& file) {
    const auto found = std::ranges::find_if(
        m_items, [&file](const auto& entry) { return entry.second.upload.file == file; });
    return found == m_items.end() ? Result<>() : cancel(found->first);
}

void Uploads::wentOnline() {
    for (const auto& [id, item] : m_items) {
        if (!item.thread)
            continue;
        item.thread->retryNow(m_context.account.server);
        if (m_list.at(id).cause)
            m_list.setState(id, Transfer::State::Waiting);
    }
    schedule();
}

bool Uploads::isIdle() const {
    return std::ranges::none_of(m_items, [this](const auto& entry) {
        const std::optional<Error> holdUp = m_list.at(entry.first).cause;
        return entry.second.thread && (!holdUp || holdUp->code == ErrorCode::Disconnected);
    });
}

void Uploads::schedule() {
    if (!m_session.isOnline())
        return;
    int smallRoom = SmallUploadsAtOnce;
    int largeRoom = LargeUploadsAtOnce;
    const auto roomFor = [&](const Item& item) -> int& {
        return item.upload.size <= SmallFileSize ? smallRoom : largeRoom;
    };
    for (const auto& [id, item] : m_items)
        roomFor(item) -= item.thread ? 1 : 0;
    for (auto& [id, item] : m_items) {
        if (!item.thread && !item.upload.stoppedBy && roomFor(item)-- > 0)
            start(id, item);
    }
}

void Uploads::start(TransferId id, Item& item) {
    const bool keepCopy = !item.upload.copyHash && m_fileRecords.mayKeep(item.upload.size);
    item.thread = std::make_unique<FileTaskThread>(
        std::make_unique<Upload>(m_context, m_context.account, item.upload,
                                 m_fileRecords.companionPath(item.upload),
                                 keepCopy ? copyPath(m_context, item.upload.file) : QString()),
        FileTaskObserver{
            [this, id](qint64 done) { m_list.setProgress(id, done); },
            [this, id](const Error& cause) { m_list.setState(id, Transfer::State::Waiting, cause); },
            [this, id](const Result<FileTaskResult>& taskResult) { handleFinished(id, taskResult); }});
}

void Uploads::handleFinished(TransferId id, const Result<FileTaskResult>& taskResult) {
    Item& item = m_items.at(id);
    item.thread.reset();
    Result<> outcome = taskResult ? post(id, taskResult->sha256) : taskResult.error();
    if (taskResult.is(ErrorCode::Damaged) && !item.upload.copyHash && !std::exchange(item.startedOver, true))
        outcome = startOver(id);
    // If even the stop cannot be stored, the next run tries the upload again, which is safe.
    if (!outcome)
        std::ignore = saveStop(id, outcome.error());
    schedule();
}

Result<> Uploads::post(TransferId id, const crypto::Digest& sha256) {
    const store::StoredUpload& upload = m_items.at(id).upload;
    const auto entry = m_context.profile.write([&](Tx tx) {
        tx.transfers().remove(id);
        auto posted = m_composer.post(tx, upload.to, toFileBody(upload, sha256),
                                      decodeRemarks(upload.remarks).forwarded);
        if (posted)
            m_fileRecords.notePosted(tx, *posted);
        return posted;
    });
    if (!entry)
        return entry.error();
    QFile::remove(m_fileRecords.tagLogPath(upload.file));
    m_items.erase(id);
    m_uploaded();

    Transfer transfer = m_list.at(id);
    transfer.message = entry->id;
    m_list.complete(transfer);
    return {};
}

} // namespace sotto::core
