#include "client/core/files/files.h"

#include "client/core/changes.h"
#include "client/core/files/copies.h"
#include "client/core/files/fetcher.h"
#include "client/core/files/file_settings.h"
#include "client/core/files/reuploads.h"
#include "client/core/files/upload.h"
#include "client/core/files/uploads.h"
#include "client/core/files/usage.h"

namespace sotto::core {

struct Files::Parts {
    Parts(Files& owner, const Context& shared, Session& session, Composer& composer,
          Conversations& conversations, Changes& changes)
        : files(owner), context(shared), server(shared, session), shelf(shared, session, changes, server),
          uploads(shared, session, composer, shelf, list, [this] { checkQuota(); }),
          reuploads(shared, session, server),
          downloads(shared, conversations, shelf, list, [this] { Q_EMIT files.moved(); }),
          fetcher(shared, session, changes, server, shelf, downloads) {}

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
        auto records =
            context.profile.read([this]() -> Result<Records> { return context.profile.transfers().all(); });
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
    FileShelf shelf;
    Uploads uploads;
    Reuploads reuploads;
    Downloads downloads;
    Fetcher fetcher;
};

Files::Files(const Context& context, Session& session, Composer& composer, Conversations& conversations,
             Changes& changes)
    : m_parts(std::make_unique<Parts>(*this, context, session, composer, conversations, changes)) {
    connect(&session, &Session::wentOnline, this, [this] {
        m_parts->uploads.wentOnline();
        m_parts->downloads.wentOnline();
    });
    connect(&changes, &Changes::fileErased, &m_parts->shelf, &FileShelf::erase);
    connect(&m_parts->shelf, &FileShelf::erased, this,
            [this](const protocol::FileId& file) { m_parts->downloads.forget(file); });

    const auto announceIfIdle = [this] { m_parts->announceIfIdle(); };
    connect(&m_parts->server, &ServerFiles::idle, this, announceIfIdle);
    connect(&m_parts->reuploads, &Reuploads::idle, this, announceIfIdle);
    connect(&m_parts->fetcher, &Fetcher::idle, this, announceIfIdle);
    connect(&m_parts->shelf, &FileShelf::statusChanged, this, &Files::statusChanged, Qt::QueuedConnection);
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

Result<TransferId> Files::send(const QString& to, const QString& path, Metadata metadata) {
    return m_parts->uploads.send(to, path, metadata);
}

Result<TransferId> Files::sendBytes(const QString& to, const QString& name, const QByteArray& content) {
    return m_parts->uploads.sendBytes(to, name, content);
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
    const auto known = context.profile.read([&]() -> Result<FileStatus> {
        const Attachment attachment{Attachment::recordOf(context, entry), entry};
        return attachment.status(context, FileSettings::load(context).retention);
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
    return m_parts->shelf.free(ids);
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
    auto dropped = m_parts->shelf.drop(rows);
    // There may be room now for those that had none.
    m_parts->fetcher.revisit();
    return dropped;
}

Result<QList<ListedFile>> Files::checkCopies() {
    auto damaged = findDamagedCopies(m_parts->context);
    if (damaged && !damaged->isEmpty()) {
        m_parts->fetcher.revisit();
        Q_EMIT m_parts->shelf.statusChanged({});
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
