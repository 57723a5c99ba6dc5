#pragma once

#include "client/e2ee/channel_envelope.h"
#include "common/base/clock.h"

#include <variant>
#include <vector>

namespace sotto::e2ee {

using MessageId = FixedBytes<16, struct MessageRole>;

/// Of a type that this version does not know, or with a body that it cannot read.
struct UnknownBody {
    static constexpr QLatin1StringView Type{"unknown"};
};

struct TextBody {
    static constexpr QLatin1StringView Type{"text"};
    QString text;
};

/// A communication request.
struct RequestBody {
    static constexpr QLatin1StringView Type{"request"};
    QString text;
};

struct ReplyBody {
    static constexpr QLatin1StringView Type{"reply"};
    bool accepted = false;
};

struct ReceiptBody {
    static constexpr QLatin1StringView Type{"receipt"};
    /// Messages of the receipt's recipient that its sender has stored.
    std::vector<MessageId> delivered;
};

/// Asks for what was sent on `channel` at the positions from `from` up to, but not including, `to`.
struct ResendBody {
    static constexpr QLatin1StringView Type{"resend"};
    ChannelId channel;
    Position from = 0;
    Position to = 0;
    /// An envelope on that channel could not be read; without this, it only had a gap.
    bool broken = false;
};

/// Answers a ResendBody with the messages that will not come again.
struct LostBody {
    static constexpr QLatin1StringView Type{"lost"};
    struct Lost {
        MessageId id;
        qint64 lamport = 0;
    };
    std::vector<Lost> messages;
};

using MessageBody =
    std::variant<UnknownBody, TextBody, RequestBody, ReplyBody, ReceiptBody, ResendBody, LostBody>;

/// What a channel carries.
struct Message {
    MessageId id;
    /// Its place in the conversation. Zero for a message that is not a row of the timeline.
    qint64 lamport = 0;
    /// The sender's clock.
    WallTime time{};
    MessageBody body;

    QByteArray toJson() const;
    /// Nothing if `json` is not a message of any version.
    static std::optional<Message> fromJson(ByteView json);
};

} // namespace sotto::e2ee
