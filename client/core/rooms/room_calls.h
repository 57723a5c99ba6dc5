#pragma once

// A guest cannot tell a colleague who has joined a room from someone whom the server has made up. So what one
// device tells another in a room's call, its keys above all, is sealed under the room's key as well.

#include "client/core/timeline/room_logs.h"
#include "client/e2ee/message.h"

namespace sotto::core {

/// Nothing if this device lacks the room's present key.
std::optional<e2ee::CallBody> sealCallSignal(Room& room, const protocol::AccountId& author,
                                             const e2ee::MessageId& id, const QJsonObject& fields);
std::optional<QJsonObject> openCallSignal(Room& room, const protocol::AccountId& author,
                                          const e2ee::MessageId& id, const e2ee::CallBody& body);

} // namespace sotto::core
