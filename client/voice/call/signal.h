#pragma once

// The signals of docs/developers/protocol/voice.md.

#include "client/voice/media/voice_key.h"

namespace sotto::voice {

/// Of two calls in one conversation, the lower takes the other's people.
struct CallRef {
    /// By the starter's clock. It only breaks the tie, so a wrong clock does no harm.
    qint64 since = 0;
    protocol::CallId id;

    auto operator<=>(const CallRef&) const = default;
};

/// One visit of one device to a call.
using VisitId = FixedBytes<16, struct VisitRole>;

struct Signal {
    enum class Type : std::uint8_t { Ring, Hello, Key, Bye, Decline };

    Type type = Type::Ring;
    CallRef call;
    VisitId visit;
    /// Of the type Key. Its source is not sent: the receiver derives it from the channel's address.
    std::uint16_t generation = 0;
    BaseKey key;

    /// The sender says that it is in the call.
    bool announcesCall() const { return type != Type::Bye && type != Type::Decline; }

    QJsonObject toJson() const;
    /// Nothing also for a type that this version does not know.
    static std::optional<Signal> fromJson(const QJsonObject& json);
};

} // namespace sotto::voice
