#pragma once

#include "client/core/sync/team_sync.h"

namespace sotto::core {

/// Signs what the user owes the team by being online: an owner's objection to being replaced, a nominee's
/// succession, and the owner's word on a CA that they have chosen.
class TeamDuties : public QObject {
    Q_OBJECT

public:
    using Tx = store::Transaction<store::SettingStore>;

    TeamDuties(const Context& context, Session& session, TeamSync& sync, Changes& changes);

    bool isIdle() const { return !m_isSubmitting; }

Q_SIGNALS:
    void idle();

private:
    void review();
    std::optional<protocol::TeamRecord> owed(Tx tx);

    const Context& m_context;
    TeamSync& m_sync;
    Changes& m_changes;
    QTimer m_hourly;
    bool m_isSubmitting = false;
    /// The server has refused one. It is tried again on the next connection, or in an hour.
    bool m_wasRefused = false;
};

} // namespace sotto::core
