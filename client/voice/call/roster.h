#pragma once

#include "client/voice/call/signal.h"

#include <map>
#include <set>

namespace sotto::voice {

/// The other devices in a call, by three witnesses. The server is one of them, so it can take a device out,
/// and cannot put one in.
class Roster {
public:
    using Visits = std::map<protocol::DeviceAddress, VisitId>;

    /// The conversation's accounts, and their names.
    std::map<protocol::AccountId, QString> members;
    /// Their devices that are no longer theirs.
    std::set<protocol::DeviceAddress> unlinked;
    /// As the server lists them.
    std::set<protocol::DeviceAddress> seated;
    /// Those whose channels said that they are in the call.
    Visits confirmed;

    /// Those on whom all three agree. Only they get keys.
    Visits present() const {
        Visits visits = confirmed;
        std::erase_if(visits, [this](const auto& visit) { return !isSeatedMember(visit.first); });
        return visits;
    }

    bool isMember(const protocol::DeviceAddress& device) const {
        return members.contains(device.account) && !unlinked.contains(device);
    }

    bool isSeatedMember(const protocol::DeviceAddress& device) const {
        return seated.contains(device) && isMember(device);
    }
};

} // namespace sotto::voice
