#pragma once

#include "client/core/sync/team_sync.h"

namespace sotto::core {

/// Makes readable what someone sent before they were removed from the server, to a device that had yet to
/// look them up. The log proves no key of theirs any more, so theirs are FormerDevices, and only the team
/// gives them a name.
class RemovedSenders {
public:
    using Tx = store::Transaction<store::PeerStore>;

    RemovedSenders(const Context& context, Session& session, TeamSync& team, Colleagues& colleagues,
                   Timeline& timeline);

    /// Succeeds also if the server has no list that holds the device.
    void lookUp(const protocol::DeviceAddress& sender, const Callback<>& done);

private:
    void take(Tx tx, const protocol::DeviceAddress& sender, const protocol::DeviceList& list);

    const Context& m_context;
    Session& m_session;
    TeamSync& m_team;
    Colleagues& m_colleagues;
    Timeline& m_timeline;
};

} // namespace sotto::core
