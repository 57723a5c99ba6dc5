#include "client/core/files/files.h"

#include "client/core/changes.h"
#include "client/core/files/downloads.h"
#include "client/core/files/uploads.h"

namespace sotto::core {

struct Files::Parts {
    Parts(Files& owner, const Context& shared, Session& session, Composer& composer,
          Conversations& conversations)
        : files(owner), context(shared), shelf(shared, session),
          uploads(shared, session, composer, shelf, list), downloads(shared, conversations, shelf, list) {}

    void announce(const Transfer& transfer) {
        QMetaObject::invokeMethod(
            &files,
            [this, transfer] {
                Q_EMIT files.transferChanged(transfer);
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

    /// Inside the transaction that erases its message, so that no crash can come between the two.
    void erase(const protocol::FileId& file, bool outgoing) {
        shelf.discard(file, outgoing);
        context.profile.database().afterCommit(
            [this, file] { QTimer::singleShot(0, &files, [this, file] { downloads.forget(file); }); });
    }

    Files& files;
    const Context& context;
    TransferList list{[this](const Transfer& transfer) { announce(transfer); }};
    FileShelf shelf;
    Uploads uploads;
    Downloads downloads;
};

Files::Files(const Context& context, Session& session, Composer& composer, Conversations& conversations,
             Changes& changes)
    : m_parts(std::make_unique<Parts>(*this, context, session, composer, conversations)) {
    connect(&session, &Session::wentOnline, this, [this] {
        m_parts->uploads.wentOnline();
        m_parts->downloads.wentOnline();
    });
    connect(&m_parts->shelf, &FileShelf::idle, this, [this] { m_parts->announceIfIdle(); });
    connect(&changes, &Changes::fileErased, this,
            [this](const protocol::FileId& file, bool outgoing) { m_parts->erase(file, outgoing); });
    if (const auto loaded = m_parts->load(); !loaded)
        QTimer::singleShot(0, this, [&changes, error = loaded.error()] { Q_EMIT changes.problem(error); });
}

Files::~Files() = default;

Result<TransferId> Files::send(const QString& to, const QString& path, QSize pixels) {
    return m_parts->uploads.send(to, path, pixels);
}

Result<TransferId> Files::sendBytes(const QString& to, const QString& name, const QByteArray& content,
                                    QSize pixels) {
    return m_parts->uploads.sendBytes(to, name, content, pixels);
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
    return m_parts->downloads.isKept(message);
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

bool Files::isIdle() const {
    return m_parts->uploads.isIdle() && m_parts->shelf.isIdle();
}

} // namespace sotto::core
