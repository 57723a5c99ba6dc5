#pragma once

#include "client/core/enrol/server_backup.h"
#include "client/core/inbound/inbox.h"

namespace sotto::core {

/// For an account with a recovery link: asks the server how that stands, and on the primary sends a backup
/// each day.
class DailyBackups : public QObject {
    Q_OBJECT

public:
    using Tx = store::Transaction<store::SettingStore>;

    DailyBackups(const Context& context, Session& session, Inbox& inbox, Changes& changes);

    bool isIdle() const { return !m_isBusy && !m_isDue; }
    WallTime backedUpAt() const { return m_backedUpAt; }
    WallTime releaseAt() const { return m_releaseAt; }

    /// Asks again how the link stands.
    void review();
    /// Sends one whether or not it is due.
    void backUpNow(Callback<> done);

Q_SIGNALS:
    void idle();

private:
    void takeStatus(const QJsonObject& status);
    void send(qint64 budget);
    void end(const Result<>& outcome);

    const Context& m_context;
    Session& m_session;
    Inbox& m_inbox;
    Changes& m_changes;
    QTimer m_hourly;
    bool m_isDue = false;
    bool m_isBusy = false;
    WallTime m_backedUpAt{};
    WallTime m_releaseAt{};
    /// It outlasts a connection.
    std::unique_ptr<ServerBackup> m_backup;
    /// The sealed identity of the link that opens it.
    QByteArray m_backupIsFor;
    /// For the next round, and for this one.
    std::vector<Callback<>> m_asking;
    std::vector<Callback<>> m_waiting;
};

} // namespace sotto::core
