#include "client/core/api/files.h"

#include "client/core/model/changes.h"
#include "client/core/transfer/copies.h"
#include "client/core/transfer/fetcher.h"
#include "client/core/transfer/file_settings.h"
#include "client/core/transfer/reuploads.h"
#include "client/core/transfer/upload.h"
#include "client/core/transfer/uploads.h"
#include "client/core/transfer/usage.h"

namespace sotto::core {

struct Files::Parts {
    using Tx = store::Transaction<store::TransferStore>;

    Parts(Files& owner, const Context& shared, Session& session, Composer& composer, Changes& changes)
        : files(owner), context(shared), server(shared, session),
          fileRecords(shared, session, changes, server),
          uploads(shared, session, composer, fileRecords, list, [this] { checkQuota(); }),
          reuploads(shared, session, server),
          downloads(shared, fileRecords, list, [this] { Q_EMIT files.moved(); }),
          fetcher(shared, session, changes, server, fileRecords, downloads) {}

    void announce(const Transfer& transfer) {
        QMetaObject::invokeMethod(
            &files,
            [this, transfer] {
                Q_EMIT files.transferChanged(transfer);
                if (transfer.direction == Transfer::Direction::Up &&
                    transfer.state == Transfer::State::Running)
                    Q_EMIT files.moved();
                announceIfIdle();
            },
            Qt::QueuedConnection);
    }

    void announceIfIdle() {
        if (files.isIdle())
            Q_EMIT files.idle();
    }

    Result<> load() {
        using Records = std::map<qint64, store::TransferStore::Record>;
        auto records = context.profile.read([](Tx tx) -> Result<Records> { return tx.transfers().all(); });
        if (!records)
            return records.error();
        for (auto& [id, record] : *records) {
            if (auto* upload = std::get_if<store::StoredUpload>(&record))
                uploads.adopt(id, std::move(*upload));
            else
                downloads.adopt(id, std::get<store::StoredSave>(record));
        }
        return {};
    }

    void checkQuota() {
        server.askLimits([this](const Result<ServerUsage>& usage) {
            if (usage && usage->isNearQuota())
                Q_EMIT files.quotaNear(
                    {ErrorCode::FileQuotaNear,
                     u"%1 / %2"_s.arg(sizeInWords(usage->used), sizeInWords(usage->quota))});
        });
    }

    Files& files;
    const Context& context;
    TransferList list{[this](const Transfer& transfer) { announce(transfer); }};
    ServerFiles server;
    FileRecords fileRecords;
    Uploads uploads;
    Reuploads reuploads;
    Downloads downloads;
    Fetcher fetcher;
};

Files::Files(const Context& context, Session& session, Composer& composer, Changes& changes)
    : m_parts(std::make_unique<Parts>(*this, context, session, composer, changes)) {
    connect(&session, &Session::wentOnline, this, [this] {
        m_parts->uploads.wentOnline();
        m_parts->downloads.wentOnline();
    });
    changes.onFileErased(std::bind_front(&FileRecords::erase, &m_parts->fileRecords));
    connect(&m_parts->fileRecords, &FileRecords::erased, this,
            [this](const protocol::FileId& file) { m_parts->downloads.forget(file); });

    const auto announceIfIdle = [this] { m_parts->announceIfIdle(); };
    connect(&m_parts->server, &ServerFiles::idle, this, announceIfIdle);
    connect(&m_parts->reuploads, &Reuploads::idle, this, announceIfIdle);
    connect(&m_parts->fetcher, &Fetcher::idle, this, announceIfIdle);
    connect(&m_parts->fileRecords, &FileRecords::statusChanged, this, &Files::statusChanged,
            Qt::QueuedConnection);
    connect(&m_parts->server, &ServerFiles::retentionChanged, this, [this] { Q_EMIT statusChanged({}); });
    connect(&m_parts->fetcher, &Fetcher::heldUp, this, &Files::fetchHeldUp);
    connect(&m_parts->reuploads, &Reuploads::moved, this, &Files::moved);
    connect(&m_parts->reuploads, &Reuploads::lost, this, [this](const ListedFile& upload) {
        Q_EMIT statusChanged(upload.message);
        Q_EMIT uploadLost(upload);
    });
    if (const auto loaded = m_parts->load(); !loaded)
        QTimer::singleShot(0, this, [&changes, error = loaded.error()] { Q_EMIT changes.problem(error); });
}

Files::~Files() = default;

Result<TransferId> Files::send(const QString& to, const QString& path, Metadata metadata,
                               const FileRemarks& remarks) {
    return m_parts->uploads.send(to, path, metadata, remarks);
}

Result<TransferId> Files::sendBytes(const QString& to, const QString& name, const QByteArray& content,
                                    const FileRemarks& remarks) {
    return m_parts->uploads.sendBytes(to, name, content, remarks);
}

void Files::forward(const QString& message, const QString& to, Metadata metadata,
                    const Callback<TransferId>& done) {
    const auto source = m_parts->downloads.find(message);
    const auto send = [this, source, to, metadata, done](const Result<>& kept) {
        done(kept ? m_parts->uploads.forward(to, *source, metadata) : kept.error());
    };
    const Result<> allowed = source ? m_parts->uploads.checkRecipient(to) : source.error();
    if (!allowed || hasWholeCopy(m_parts->context, source->record))
        QTimer::singleShot(0, this, [send, allowed] { send(allowed); });
    else
        m_parts->downloads.keep(*source, send);
}

std::optional<TransferId> Files::findUpload(const QString& to, const QString& path) const {
    return m_parts->uploads.find(to, path);
}

Result<TransferId> Files::save(const QString& message, const QString& folder) {
    return m_parts->downloads.save(message, folder);
}

void Files::fetch(const QString& message, Callback<QByteArray> done) {
    if (const auto started = m_parts->downloads.fetch(message, done); !started)
        QTimer::singleShot(0, this, [done = std::move(done), error = started.error()] { done(error); });
}

bool Files::isKept(const QString& message) const {
    const auto attachment = m_parts->downloads.find(message);
    return attachment && hasWholeCopy(m_parts->context, attachment->record);
}

QList<Transfer> Files::transfers() const {
    return m_parts->list.all();
}

Result<> Files::resume(TransferId id) {
    if (m_parts->uploads.has(id))
        return m_parts->uploads.resume(id);
    return m_parts->downloads.has(id) ? m_parts->downloads.resume(id) : Result<>();
}

Result<> Files::cancel(TransferId id) {
    if (m_parts->uploads.has(id))
        return m_parts->uploads.cancel(id);
    return m_parts->downloads.has(id) ? m_parts->downloads.abandon(id, {ErrorCode::Cancelled, {}})
                                      : Result<>();
}

Result<FileStatus> Files::status(const QString& message) const {
    const auto attachment = m_parts->downloads.find(message);
    return attachment ? Result<FileStatus>(status(attachment->entry)) : attachment.error();
}

FileStatus Files::status(const Entry& entry) const {
    if (!entry.file)
        return {};
    const Context& context = m_parts->context;
    const auto known = context.profile.read([&](Tx tx) -> Result<FileStatus> {
        const Attachment attachment{Attachment::recordOf(tx, entry), entry};
        return attachment.status(context, FileSettings::load(tx).retention);
    });
    return known ? *known : FileStatus();
}

Result<LocalUsage> Files::localUsage() const {
    return measureCopies(m_parts->context);
}

void Files::serverUsage(Callback<ServerUsage> done) {
    m_parts->server.askLimits([this, done = std::move(done)](const Result<ServerUsage>& limits) {
        if (!limits) {
            done(limits);
            return;
        }
        m_parts->server.list([this, done, limits](const Result<std::vector<ServerFile>>& listed) {
            const auto uploads = listed ? describeUploads(m_parts->context, *listed) : listed.error();
            if (uploads)
                done(ServerUsage{limits->used, limits->quota, limits->retention, *uploads});
            else
                done(uploads.error());
        });
    });
}

Result<> Files::freeUploads(const QStringList& files) {
    std::vector<protocol::FileId> ids;
    for (const QString& file : files) {
        const auto id = protocol::FileId::fromHex(file);
        if (!id)
            return ErrorCode::UnknownFile;
        ids.push_back(*id);
    }
    for (const protocol::FileId& id : ids) {
        if (auto cancelled = m_parts->uploads.cancelFile(id); !cancelled)
            return cancelled;
    }
    return m_parts->fileRecords.free(ids);
}

Result<> Files::dropCopies(const QStringList& messages) {
    std::vector<qint64> rows;
    for (const QString& message : messages) {
        const auto attachment = m_parts->downloads.find(message);
        if (!attachment)
            return attachment.error();
        rows.push_back(attachment->entry.row);
    }
    for (const qint64 row : rows)
        m_parts->downloads.stopKeeping(row);
    auto dropped = m_parts->fileRecords.drop(rows);
    // There may be room now for those that had none.
    m_parts->fetcher.revisit();
    return dropped;
}

Result<QList<ListedFile>> Files::checkCopies() {
    auto damaged = findDamagedCopies(m_parts->context);
    if (damaged && !damaged->isEmpty()) {
        m_parts->fetcher.revisit();
        Q_EMIT m_parts->fileRecords.statusChanged({});
    }
    return damaged;
}

qint64 Files::fetchLimit() const {
    return readFileSettings(m_parts->context).fetchLimit;
}

Result<> Files::setFetchLimit(qint64 bytes) {
    auto changed = changeFileSettings(m_parts->context, [bytes](FileSettings& settings) {
        settings.fetchLimit = std::max<qint64>(bytes, 0);
    });
    m_parts->downloads.stopKeeping();
    m_parts->fetcher.revisit();
    return changed;
}

void Files::setFetching(Fetching fetching) {
    m_parts->fetcher.setMode(fetching);
}

bool Files::isIdle() const {
    return m_parts->uploads.isIdle() && m_parts->server.isIdle() && m_parts->reuploads.isIdle() &&
           m_parts->fetcher.isIdle();
}

} // namespace sotto::core
