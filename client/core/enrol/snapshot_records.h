#pragma once

// What the writer and the reader of a snapshot agree on.

#include "client/core/chat/persona_exchange.h"
#include "client/core/enrol/archived_files.h"
#include "client/core/model/log_view.h"
#include "client/core/model/team_log.h"
#include "client/core/sync/device_names.h"
#include "client/core/timeline/room_logs.h"

namespace sotto::core {

enum class SnapshotRecord : std::uint8_t {
    Setting = 1,
    Peer,
    Conversation,
    GroupView,
    GroupChange,
    Message,
    Amendment,
    Parked,
    Unconfirmed,
    KeptFile = KeptFileRecord,
    Room,
    RoomRecord,
    RoomAmendment,
};

inline constexpr std::array SharedSettings{PersonaExchange::PrivacySetting, DeviceNames::Setting,
                                           InviteSecretSetting, DefaultRoomsSetting};

} // namespace sotto::core
