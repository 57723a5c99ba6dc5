#pragma once

#include "client/e2ee/message_bodies.h"
#include "common/base/clock.h"

namespace sotto::e2ee {

/// A group, and the state of it in which a message was written.
struct GroupRef {
    GroupId id;
    std::vector<ChangeId> heads;
    Epoch epoch;
    /// Whoever joined after this was not written to.
    Stamp stamp = 0;
};

/// The reach of a message to an account that has had one device.
inline constexpr protocol::DeviceId FirstReach = 2;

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
    /// Its author's device may have missed a change of the timer, so the reader's holds if it is shorter.
    bool unsure = false;
    /// For one that is no row: a reader who does not know its kind must not write on in its conversation.
    bool required = false;

    /// It repeats another, whose author it does not name.
    bool forwarded = false;

    /// In a group or a room: the message that it stands under, and whether it shows in the chat as well.
    std::optional<MessageId> thread;
    bool alsoInChat = false;

    // These two differ between the copies of a message. routed() adds them.
    /// In the copy for the author's other devices: to whom it was written.
    std::optional<protocol::AccountId> to;
    /// The recipient's devices with this id or a higher one were unknown to its author, and got no copy.
    protocol::DeviceId reach = FirstReach;

    /// How a `lost` names it.
    LostBody::Lost asLost() const { return {id, lamport, group ? std::optional(group->id) : std::nullopt}; }

    QByteArray toJson() const;
    /// Nothing if `json` is not a message of any version.
    static std::optional<Message> fromJson(ByteView json);
};

/// A message's JSON as it goes to one device.
QByteArray routed(const QByteArray& json, const std::optional<protocol::AccountId>& to,
                  protocol::DeviceId reach);
/// Puts what the sending device knows of the directory log in front of a message's JSON.
QByteArray withLogNote(QByteArray json, const QByteArray& note);
/// Takes that off again, and returns it.
QByteArray takeLogNote(SecretBytes& json);
/// Takes off what routed() added.
QByteArray unrouted(ByteView json);

} // namespace sotto::e2ee
