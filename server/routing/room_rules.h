#pragma once

// Who may append what to a room. This runs inside jobs, against the store itself.

#include "server/storage/store.h"

namespace sotto::server {

/// Entries of one device in one room, whose signatures have been verified.
struct RoomSubmission {
    protocol::RoomEntries entries;
    QByteArray deviceList;
    protocol::DeviceAddress asker;
    /// How far the asker has read the room, and the team's records.
    qint64 known = 0;
    qint64 knownOfTeam = 0;
    /// The server had them once.
    bool isRepeat = false;
};

struct RoomGrowth {
    /// Those that were new, in their places.
    protocol::RoomEntries entries;
    /// Who may have come or gone.
    std::vector<protocol::AccountId> concerned;
};

/// A refusal changes nothing.
Result<RoomGrowth> appendToRoom(Store& store, const crypto::Provider& crypto, RoomSubmission submission,
                                qint64 quota, WallTime now);

bool isKeyRoom(Store& store, const crypto::Provider& crypto, const protocol::RoomId& room);

} // namespace sotto::server
