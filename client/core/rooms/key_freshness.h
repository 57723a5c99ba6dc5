#pragma once

// Whether someone who has lost the right to read may hold a key, beyond what a room's own log shows.

#include "client/core/timeline/room_logs.h"

namespace sotto::core {

/// What has ended someone's right to the team's key, as a count and a digest: the closed invites, and then
/// the removals.
QByteArray closuresOf(const e2ee::TeamFacts& team, WallTime now);
/// Whether the maker of that team key knew of them all.
bool coversClosures(const RoomEntry& key, const QByteArray& closures);

/// Whether any list of its maker's that this device holds has dropped the device that made it: the contact's,
/// or one that signed a change in `room` or in `keyRoom`, which may be null.
bool isOfUnlinkedDevice(RoomLogs::Tx tx, const Context& context, const RoomEntry& key, const Room& room,
                        const Room* keyRoom);

} // namespace sotto::core
