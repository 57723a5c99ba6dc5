#include "client/core/transfer/server_files.h"

#include "client/core/transfer/attachment.h"
#include "client/core/transfer/file_settings.h"
#include "common/protocol/requests.h"

#include <QJsonArray>

namespace sotto::core {
namespace {

using store::FileChore;

constexpr int ChoresAtOnce = 64;
constexpr auto ChoreRetry = 1min;
/// How far back a server can be restored, and still be told again what to delete.
constexpr store::Day AnsweredChoreDays = 90;
/// Twice what a server lets an account have, so that a listing ends whatever it answers.
constexpr std::size_t MostListedFiles = 200'000;
/// Keeps a time plus the retention within 64 bits.
constexpr qint64 LongestRetentionSeconds = qint64{1} << 36;
constexpr qint64 LatestStoredAt = qint64{1} << 46;

QLatin1StringView opOfChore(FileChore::Kind kind) {
    switch (kind) {
    case FileChore::Kind::Hold: return protocol::op::HoldFile;
    case FileChore::Kind::Release: return protocol::op::ReleaseFile;
    default: return protocol::op::DeleteFile;
    }
}

QJsonObject fieldsOfChore(const FileChore& chore) {
    QJsonObject fields{{u"file"_s, chore.file.toHex()}};
    if (chore.kind == FileChore::Kind::Hold) {
        QJsonArray accounts;
        for (const protocol::AccountId& account : chore.accounts)
            accounts.append(account.toHex());
        fields["accounts"_L1] = accounts;
    }
    return fields;
}

qint64 boundedField(const QJsonObject& fields, QLatin1StringView name,
                    qint64 most = std::numeric_limits<qint64>::max()) {
    return std::clamp<qint64>(fields[name].toInteger(), 0, most);
}

} // namespace

ServerFiles::ServerFiles(const Context& context, Session& session) : m_context(context), m_session(session) {
    session.onLogin([this](Tx tx, const protocol::LoginReply& login) {
        for (const protocol::FileId& file : tx.transfers().takeDeletions())
            tx.attachments().addChore({FileChore::Kind::Delete, file});
        tx.attachments().removeAnsweredBefore(m_context.today() - AnsweredChoreDays);
        if (login.wentBack)
            tx.attachments().markAllUnanswered();
    });
    connect(&session, &Session::wentOnline, this, [this] {
        begin();
        askLimits([](const Result<ServerUsage>&) {});
    });
    m_retry.setSingleShot(true);
    connect(&m_retry, &QTimer::timeout, this, &ServerFiles::begin);
}

void ServerFiles::begin() {
    m_told = 0;
    flush();
}

void ServerFiles::ask(QLatin1StringView op, const QJsonObject& fields, Callback<QJsonObject> done) {
    ++m_unanswered;
    m_session.request(op, fields, [this, done = std::move(done)](const Result<QJsonObject>& reply) {
        done(reply);
        if (--m_unanswered == 0)
            Q_EMIT idle();
    });
}

void ServerFiles::tell(Tx tx, const FileChore& chore) {
    tx.attachments().addChore(chore);
    tx.afterCommit([this] { flush(); });
}

void ServerFiles::flush() {
    if (!m_session.isOnline())
        return;
    const auto chores = m_context.profile.read([this](Tx tx) -> Result<std::vector<FileChore>> {
        return tx.attachments().requestsAfter(m_told, ChoresAtOnce);
    });
    if (!chores)
        return;
    const auto left = std::make_shared<std::size_t>(chores->size());
    const auto answered = std::make_shared<std::vector<FileChore>>();
    for (const FileChore& chore : *chores) {
        m_told = chore.id;
        ask(opOfChore(chore.kind), fieldsOfChore(chore),
            [this, chore, left, answered](const Result<QJsonObject>& reply) {
                // Whatever fails stays in the profile, for the next login at the latest.
                if (reply)
                    answered->push_back(chore);
                else if (reply.is(ErrorCode::ServerStorage) || reply.is(ErrorCode::RateLimited))
                    m_retry.start(ChoreRetry);
                if (--*left == 0 && !answered->empty()) {
                    record(*answered);
                    flush();
                }
            });
    }
}

void ServerFiles::record(const std::vector<FileChore>& answered) {
    std::ignore = m_context.profile.write([&](Tx tx) -> Result<> {
        for (const FileChore& chore : answered) {
            // Who was sent a disappearing message must not outlast it.
            if (chore.kind == FileChore::Kind::Hold)
                tx.attachments().removeChore(chore.id);
            else
                tx.attachments().markAnswered(chore.id, m_context.today());
        }
        return {};
    });
}

void ServerFiles::askLimits(Callback<ServerUsage> done) {
    ask(protocol::op::FileLimits, {}, [this, done = std::move(done)](const Result<QJsonObject>& reply) {
        if (!reply) {
            done(reply.error());
            return;
        }
        const ServerUsage usage{
            boundedField(*reply, "used"_L1), boundedField(*reply, "quota"_L1),
            std::chrono::seconds(boundedField(*reply, "retention"_L1, LongestRetentionSeconds))};
        const auto store = [&usage](FileSettings& settings) { settings.retention = usage.retention; };
        if (readFileSettings(m_context).retention != usage.retention && changeFileSettings(m_context, store))
            Q_EMIT retentionChanged();
        done(usage);
    });
}

void ServerFiles::list(Callback<std::vector<ServerFile>> done) {
    listAfter(std::make_shared<std::vector<ServerFile>>(), std::move(done));
}

void ServerFiles::listAfter(const std::shared_ptr<std::vector<ServerFile>>& files,
                            Callback<std::vector<ServerFile>> done) {
    const QJsonObject fields =
        files->empty() ? QJsonObject() : QJsonObject{{u"after"_s, files->back().file.toHex()}};
    ask(protocol::op::ListFiles, fields,
        [this, files, done = std::move(done)](const Result<QJsonObject>& reply) {
            if (!reply) {
                done(reply.error());
                return;
            }
            const QJsonArray page = reply->value("files"_L1).toArray();
            for (const auto& item : page) {
                const QJsonObject listed = item.toObject();
                const auto id = protocol::FileId::fromHex(listed["file"_L1].toString());
                if (!id || files->size() == MostListedFiles) {
                    done(ErrorCode::Malformed);
                    return;
                }
                files->push_back({*id, boundedField(listed, "size"_L1), listed["complete"_L1].toBool(),
                                  WallTime(boundedField(listed, "stored_at"_L1, LatestStoredAt))});
            }
            if (reply->value("more"_L1).toBool() && !page.isEmpty())
                listAfter(files, done);
            else
                done(*files);
        });
}

void ServerFiles::probe(const store::StoredAttachment& record, Callback<> done) {
    // The last chunk is the shortest. Nothing on this connection takes it up.
    const QJsonObject fields{{u"file"_s, record.file.toHex()},
                             {u"first"_s, protocol::FileLayout{record.size}.chunks() - 1},
                             {u"count"_s, 1}};
    m_session.request(
        protocol::op::GetFile, fields, [done = std::move(done)](const Result<QJsonObject>& reply) {
            if (reply)
                done({});
            else
                done(reply.is(ErrorCode::Malformed) ? Error{ErrorCode::UnknownFile, {}} : reply.error());
        });
}

} // namespace sotto::core
