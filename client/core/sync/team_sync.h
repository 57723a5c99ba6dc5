#pragma once

#include "client/core/chat/colleagues.h"
#include "client/core/outbound/directory_log.h"

#include <set>

namespace sotto::core {

/// Fetches the team's records at each login and whenever there are more, holds them against the directory
/// log, and gives a restored server those that it has lost.
class TeamSync : public QObject {
    Q_OBJECT

public:
    using Tx = store::Transaction<store::SettingStore>;

    TeamSync(const Context& context, TeamCache& team, Session& session, DirectoryLog& directory,
             Colleagues& colleagues, Changes& changes);

    /// They have been fetched on this connection, and are those that the log names.
    bool isCaughtUp() const { return m_caughtUp; }
    /// How many records the server had at the last fetch.
    qint64 serverSize() const { return m_seen ? m_seen->size : 0; }
    bool mayFound() const { return m_mayFound; }
    TeamLog& log(Tx tx) { return m_team.log(tx); }

    void fetch(Callback<> done);
    /// Signs a record of which all but the team, the parents and the author are set, and has the server take
    /// it.
    void submit(protocol::TeamRecord record, const Callback<>& done);

Q_SIGNALS:
    /// Also after each later fetch or check that bears that out.
    void caughtUp();

private:
    /// One reading of the server's records, to their end.
    struct Pass {
        qint64 place = 0;
        crypto::Digest digest;
        bool isGuest = false;
        /// Those that it showed, if it began at the first.
        std::optional<QSet<protocol::TeamRecordId>> shown;
        bool hasRestored = false;
        std::vector<Callback<>> waiting;
    };

    /// What a pass came to.
    struct Sighting {
        qint64 size = 0;
        crypto::Digest digest;
        bool isGuest = false;

        bool operator==(const Sighting&) const = default;
    };

    void compareWithLog();
    /// Writes the earlier heads that it cannot bear out into `doubts`.
    Result<bool> agrees(const Sighting& seen, const protocol::LogHead& head, Writer& doubts);
    void begin();
    void askForPage();
    /// Returns the records that the server lacks.
    QByteArrayList takePage(Tx tx, const QJsonObject& page);
    void restore(QByteArrayList records);
    void end(const Result<>& outcome);
    void adoptIfTrusted();
    Result<> write(const std::function<void(store::Transaction<>)>& change);

    const Context& m_context;
    TeamCache& m_team;
    Session& m_session;
    DirectoryLog& m_directory;
    Colleagues& m_colleagues;
    Changes& m_changes;
    std::optional<Pass> m_pass;
    /// They asked after the present pass had begun.
    std::vector<Callback<>> m_next;
    std::optional<Sighting> m_seen;
    /// The last that did not agree. Each is fetched again, since the team may have changed between the two.
    std::optional<std::pair<Sighting, QByteArray>> m_disagreement;
    bool m_isComparing = false;
    bool m_mustReadAll = false;
    /// The sizes and digests that the server's records have led through.
    std::set<std::pair<std::uint32_t, crypto::Digest>> m_served;
    bool m_caughtUp = false;
    bool m_mayFound = false;
};

} // namespace sotto::core
