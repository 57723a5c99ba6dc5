#pragma once

#include "client/core/chat/colleagues.h"
#include "client/core/net/session.h"

namespace sotto::core {

/// Fetches the team's records at each login and whenever there are more, and gives a restored server those
/// that it has lost.
class TeamSync : public QObject {
    Q_OBJECT

public:
    using Tx = store::Transaction<store::SettingStore>;

    TeamSync(const Context& context, Session& session, Colleagues& colleagues, Changes& changes);

    /// The first fetch on this connection has ended.
    bool isCaughtUp() const { return m_caughtUp; }
    bool mayFound() const { return m_mayFound; }
    TeamLog& log(Tx tx);

    void fetch(Callback<> done);
    /// Signs a record of which all but the team, the parents and the author are set, and has the server take
    /// it.
    void submit(protocol::TeamRecord record, const Callback<>& done);

Q_SIGNALS:
    void caughtUp();

private:
    /// One reading of the server's records, to their end.
    struct Pass {
        qint64 place = 0;
        protocol::TeamRecordId last;
        /// Those that it showed, if it began at the first.
        std::optional<QSet<protocol::TeamRecordId>> shown;
        bool hasRestored = false;
        std::vector<Callback<>> waiting;
    };

    void begin();
    void askForPage();
    /// Returns the records that the server lacks.
    QByteArrayList takePage(Tx tx, const QJsonObject& page);
    void restore(QByteArrayList records);
    void end(const Result<>& outcome);
    void adoptIfTrusted();
    Result<> write(const std::function<void(store::Transaction<>)>& change);

    const Context& m_context;
    Session& m_session;
    Colleagues& m_colleagues;
    Changes& m_changes;
    std::optional<TeamLog> m_log;
    std::optional<Pass> m_pass;
    /// They asked after the present pass had begun.
    std::vector<Callback<>> m_next;
    bool m_caughtUp = false;
    bool m_mayFound = false;
};

} // namespace sotto::core
