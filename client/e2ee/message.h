#pragma once

#include "client/e2ee/message_bodies.h"
#include "common/base/clock.h"

namespace sotto::e2ee {

/// A group, and the state of it in which a message was written.
struct GroupRef {
    GroupId id;
    std::vector<ChangeId> heads;
};

/// What a channel carries.
struct Message {
    MessageId id;
    /// Its place in the conversation. Zero for a message that is not a row of the timeline.
    qint64 lamport = 0;
    /// The sender's clock.
    WallTime time{};
    MessageBody body;

    std::optional<GroupRef> group;
    /// How long the row lasts, or zero.
    std::chrono::seconds lifetime{};
    /// In the copy for the author's other devices: to whom it was written. addressedTo() adds it.
    std::optional<protocol::AccountId> to;

    QByteArray toJson() const;
    /// Nothing if `json` is not a message of any version.
    static std::optional<Message> fromJson(ByteView json);
};

QByteArray addressedTo(const protocol::AccountId& account, const QByteArray& messageJson);

} // namespace sotto::e2ee
