#include "client/core/enrol/daily_backups.h"

#include "client/core/model/notices.h"
#include "client/core/model/recovery_keys.h"

namespace sotto::core {

DailyBackups::DailyBackups(const Context& context, Session& session, Inbox& inbox, Changes& changes)
    : m_context(context), m_session(session), m_inbox(inbox), m_changes(changes) {
    connect(&session, &Session::wentOnline, this, [this] { m_isDue = true; });
    // What waited on the server belongs in it.
    connect(&inbox, &Inbox::caughtUp, this, &DailyBackups::review);
    m_hourly.callOnTimeout([this] { review(); });
    m_hourly.start(1h);
}

void DailyBackups::backUpNow(Callback<> done) {
    if (!m_session.isOnline()) {
        QTimer::singleShot(0, this, [done = std::move(done)] { done(ErrorCode::Disconnected); });
        return;
    }
    m_asking.push_back(std::move(done));
    review();
}

void DailyBackups::review() {
    m_isDue = true;
    if (m_isBusy || !m_inbox.isCaughtUp())
        return;
    m_isDue = false;
    m_isBusy = true;
    m_waiting = std::exchange(m_asking, {});
    const auto hasLink = m_context.profile.read(
        [this](Tx tx) -> Result<bool> { return m_context.self(tx).devices.recoveryKey().has_value(); });
    if (!hasLink || !*hasLink) {
        QTimer::singleShot(0, this, [this] { end(ErrorCode::RecoveryNeedsLink); });
        return;
    }
    m_session.request(protocol::op::RecoveryStatus, {}, [this](const Result<QJsonObject>& status) {
        if (status)
            takeStatus(*status);
        else
            end(status.error());
    });
}

void DailyBackups::takeStatus(const QJsonObject& status) {
    m_backedUpAt = WallTime(protocol::naturalNumber(status["backed_up_at"_L1]));
    m_releaseAt = WallTime(protocol::naturalNumber(status["release_at"_L1]));
    bool isOwed = false;
    const auto publication = m_context.profile.write([&](Tx tx) -> Result<QJsonObject> {
        isOwed = !tx.settings().get(RecoveryKeys::OwedSetting).view().isEmpty();
        m_changes.noteAccount(tx);
        const auto keys = m_context.account.isPrimary() ? RecoveryKeys::load(tx, m_context) : std::nullopt;
        if (!keys)
            return m_context.account.isPrimary() ? ErrorCode::RecoveryNeedsLink : ErrorCode::NotPrimary;
        return QJsonObject{{u"device_list"_s, protocol::toBase64(m_context.self(tx).devices.encoded)},
                           {u"sealed_identity"_s, protocol::toBase64(keys->sealedIdentity)}};
    });
    // If this fails, the next round tells it.
    if (m_releaseAt > WallTime::zero() || publication.is(ErrorCode::RecoveryNeedsLink))
        std::ignore = m_context.profile.write([this](Tx tx) -> Result<> {
            addNotice(tx, m_changes,
                      m_releaseAt > WallTime::zero()
                          ? Error{ErrorCode::RecoveryContested, dateInWords(m_releaseAt)}
                          : Error{ErrorCode::RecoveryNeedsLink, {}});
            return {};
        });
    if (!publication) {
        end(publication.error());
        return;
    }
    const bool hasIdentity = status["has_identity"_L1].toBool();
    if (!hasIdentity)
        m_session.request(protocol::op::PublishDevices, *publication,
                          [](const Result<QJsonObject>& /*reply*/) {});
    if (!m_waiting.empty())
        m_backup.reset();
    // Half of the quota leaves room for those that the server still keeps.
    if (status["is_due"_L1].toBool() || isOwed || !hasIdentity || !m_waiting.empty() || m_backup)
        send(protocol::naturalNumber(status["quota"_L1]) / 2);
    else
        end({});
}

void DailyBackups::send(qint64 budget) {
    const auto begun = m_context.profile.read([&](Tx tx) -> Result<> {
        if (auto keys = RecoveryKeys::load(tx, m_context);
            keys && (!m_backup || keys->sealedIdentity != m_backupIsFor)) {
            m_backup =
                std::make_unique<ServerBackup>(m_context, m_session, std::move(keys->backupKey), budget);
            m_backupIsFor = keys->sealedIdentity;
        }
        return m_backup ? Result<>() : ErrorCode::RecoveryNeedsLink;
    });
    if (!begun) {
        end(begun.error());
        return;
    }
    m_backup->run([this, budget](const Result<WallTime>& stored) {
        if (stored.is(ErrorCode::Disconnected)) {
            end(stored.error());
            return;
        }
        m_backup.reset();
        if ((stored.is(ErrorCode::BackupQuota) || stored.is(ErrorCode::FileUnwritable)) && budget > 0) {
            send(0);
            return;
        }
        m_backedUpAt = stored ? *stored : m_backedUpAt;
        // If this fails too, the disk is full, and the user has been told of that.
        std::ignore = m_context.profile.write([&](Tx tx) -> Result<> {
            if (const auto keys = RecoveryKeys::load(tx, m_context);
                stored && keys && keys->sealedIdentity == m_backupIsFor)
                tx.settings().set(RecoveryKeys::OwedSetting, {});
            if (!stored && m_waiting.empty())
                addNotice(tx, stored.is(ErrorCode::BackupQuota) ? stored.error()
                                                                : Error{ErrorCode::BackupFailed, {}});
            m_changes.noteAccount(tx);
            return {};
        });
        end(stored ? Result<>() : stored.error());
    });
}

void DailyBackups::end(const Result<>& outcome) {
    m_isBusy = false;
    for (const Callback<>& done : std::exchange(m_waiting, {}))
        done(outcome);
    if (m_isDue)
        review();
    if (isIdle())
        Q_EMIT idle();
}

} // namespace sotto::core
