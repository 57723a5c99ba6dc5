#pragma once

// What a message can say. Each body names its `type` in JSON; docs/developers/protocol/overview.md gives the
// fields.

#include "client/e2ee/channel_envelope.h"
#include "client/e2ee/file_body.h"

#include <QJsonObject>

#include <variant>
#include <vector>

namespace sotto::protocol {
class ObjectWriter;
}

namespace sotto::e2ee {

using protocol::ChangeId;
using protocol::MessageId;
/// That of its creation.
using GroupId = ChangeId;

struct MessageRef {
    protocol::AccountId author;
    MessageId id;
};

/// Of a type that this version does not know, or with a body that it cannot read.
struct UnknownBody {
    static constexpr QLatin1StringView Type{"unknown"};
};

// Rows of a conversation, with FileBody.

struct TextBody {
    static constexpr QLatin1StringView Type{"text"};
    QString text;
    std::optional<MessageRef> quote;
    /// Written elsewhere, by whom the message's author says.
    struct Import {
        struct Reaction {
            QString from;
            QString emoji;
        };
        QString author;
        std::vector<Reaction> reactions;
    };
    std::optional<Import> imported;
    /// Its text has markup.
    std::optional<bool> formatted;
};

struct PollBody {
    static constexpr QLatin1StringView Type{"poll"};
    QString question;
    std::vector<QString> options;
    /// Each person chooses one option at most.
    bool single = false;

    bool isSound() const;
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

struct TimerBody {
    static constexpr QLatin1StringView Type{"timer"};
    std::chrono::seconds lifetime{};
};

/// A row if it rings, and otherwise not.
struct CallBody {
    static constexpr QLatin1StringView Type{"call"};
    QJsonObject fields;
};

// Acts on a row. Of one person's edits, or reactions, the highest revision holds.

struct EditBody {
    static constexpr QLatin1StringView Type{"edit"};
    /// By the edit's own author: nobody can name another's.
    MessageId target;
    qint64 revision = 0;
    QString text;
    std::optional<bool> formatted;
};

struct VoteBody {
    static constexpr QLatin1StringView Type{"vote"};
    MessageRef target;
    qint64 revision = 0;
    /// A bit for each option, from the lowest.
    std::uint16_t choices = 0;
};

struct DeleteBody {
    static constexpr QLatin1StringView Type{"delete"};
    MessageId target;
    /// Counts only in a room, from an admin.
    std::optional<protocol::AccountId> author;
};

/// Of all that anyone has said about one message, the highest revision holds.
struct PinBody {
    static constexpr QLatin1StringView Type{"pin"};
    MessageRef target;
    qint64 revision = 0;
    bool pinned = false;
};

struct ReactionBody {
    static constexpr QLatin1StringView Type{"reaction"};
    MessageRef target;
    qint64 revision = 0;
    /// Empty takes a reaction back.
    QString emoji;
};

// From one account to another, or to itself.

struct ReadBody {
    static constexpr QLatin1StringView Type{"read"};
    std::vector<MessageRef> messages;
};

struct CardBody {
    static constexpr QLatin1StringView Type{"card"};
    qint64 revision = 0;
    QString displayName;
    QByteArray avatar;
};

/// Orders a group's changes: above those of its parents, and about its author's clock in milliseconds.
using Stamp = qint64;
/// The changes of 0.1 have stamps below this one.
inline constexpr Stamp FirstStamp = Stamp{1} << 40;

/// Names a checkpoint of a group. The highest holds.
struct Epoch {
    /// Counts the group's owners. A group of 0.1 that has no checkpoint yet is in term 0.
    qint64 term = 0;
    Stamp stamp = 0;

    auto operator<=>(const Epoch&) const = default;
};

struct GroupChangesBody {
    static constexpr QLatin1StringView Type{"group_changes"};
    struct Item {
        QByteArray record;
        // The record commits to these two by their hashes, so that a newcomer need not be shown old ones.
        QByteArray title;
        std::optional<QByteArray> roster;
        /// For a handover: its protocol::SlotClaim.
        std::optional<QByteArray> claim;
    };
    GroupId group;
    /// Parents first.
    std::vector<Item> changes;
    /// For a newcomer, who gets no earlier row.
    struct Timer {
        std::chrono::seconds lifetime{};
        /// The lamport of the row that set it.
        qint64 setAt = 0;
    };
    std::optional<Timer> timer;
    /// The sender's checkpoint, if they see both themselves and the reader in.
    std::optional<Epoch> checkpoint;
    /// The sender sees the reader out.
    bool out = false;
    /// The reader's checkpoint, which a later one without them has replaced. It counts from its owner.
    std::optional<Epoch> closes;
};

/// Asks for a group's changes.
struct GroupQuestionBody {
    static constexpr QLatin1StringView Type{"group_question"};
    GroupId group;
    /// The asker is in term 0, and needs the changes of 0.1 to check the first owner.
    bool unowned = false;
};

struct RoomKeysBody {
    static constexpr QLatin1StringView Type{"room_keys"};
    GroupId room;
    /// 32 bytes each, and as secret as a message's text.
    QByteArray keys;
};

struct RoomKeyQuestionBody {
    static constexpr QLatin1StringView Type{"room_key_question"};
    GroupId room;
    /// Changes that the server does not give whole, each by its id or by that of its key.
    std::optional<std::vector<crypto::Digest>> lacks;
};

// Between the devices of one account.

/// How much attention a chat or a thread gets.
struct OptionsBody {
    static constexpr QLatin1StringView Type{"options"};
    QString conversation;
    qint64 revision = 0;
    bool mentionsOnly = false;
    bool pinned = false;
    bool archived = false;
    qint64 mutedUntil = 0;
    bool markedUnread = false;
    bool following = false;
};

/// The user has deleted these on their own devices.
struct ForgetBody {
    static constexpr QLatin1StringView Type{"forget"};
    std::vector<MessageRef> messages;
};

/// The user has cleared a chat. Its messages are named by ForgetBody, since one that is late must still show;
/// those of a room are not.
struct ClearBody {
    static constexpr QLatin1StringView Type{"clear"};
    QString conversation;
    qint64 lamport = 0;
    /// Of a room: when the server stored its last entry.
    qint64 storedAt = 0;
    bool leavesList = false;
};

struct ContactBody {
    static constexpr QLatin1StringView Type{"contact"};
    QString name;
    QByteArray deviceList;
    qint64 revision = 0;
    bool trusted = false;
    bool verified = false;
    bool blocked = false;
    /// In place of the list, which a device lacks if the account was removed before it looked.
    std::optional<protocol::AccountId> removed;
    // For a device that is catching up.
    std::optional<std::uint8_t> relation;
    std::optional<CardBody> card;
};

/// The user has accepted the invitation to a group.
struct GroupJoinBody {
    static constexpr QLatin1StringView Type{"group_join"};
    GroupId group;
};

struct PrivacyBody {
    static constexpr QLatin1StringView Type{"privacy"};
    qint64 revision = 0;
    bool deliveryReceipts = true;
    bool readReceipts = true;
    bool typing = true;
};

struct DeviceNameBody {
    static constexpr QLatin1StringView Type{"device_name"};
    qint64 revision = 0;
    QString name;
};

/// Asks for contacts, groups and settings, and for all rows of the conversations that it does not name.
struct CatchUpBody {
    static constexpr QLatin1StringView Type{"catch_up"};
    std::vector<QString> conversations;
};

/// Asks for the rows with a lamport above `after` and up to `last` whose fingerprints it does not list.
struct InventoryBody {
    static constexpr QLatin1StringView Type{"inventory"};
    QString conversation;
    qint64 after = 0;
    qint64 last = 0;
    QByteArray fingerprints;
    /// It answers one that listed rows which its author lacks, and gets no inventory in return.
    std::optional<bool> returned;
};

/// A row as another of the user's devices holds it.
struct RowCopyBody {
    static constexpr QLatin1StringView Type{"row_copy"};
    QString conversation;
    MessageRef row;
    QString authorName;
    qint64 lamport = 0;
    /// Its JSON, or nothing for a gap row.
    std::optional<QString> message;
    std::uint8_t progress = 0;
    bool unread = false;
    bool held = false;
    std::chrono::seconds lifetime{};
    /// Zero until its timer has started.
    std::chrono::seconds remaining{};
    /// The accounts that have yet to confirm a row of the user's.
    std::optional<std::vector<protocol::AccountId>> awaited;
};

struct AmendmentCopyBody {
    static constexpr QLatin1StringView Type{"amendment_copy"};
    QString conversation;
    QByteArray record;
};

/// The device that wrote `message` has given up on getting it to `reader`.
struct UndeliveredBody {
    static constexpr QLatin1StringView Type{"undelivered"};
    MessageId message;
    protocol::AccountId reader;
};

// About the present state of the conversation that the message is in.

struct StateQuestionBody {
    static constexpr QLatin1StringView Type{"state_question"};
};

struct StateBody {
    static constexpr QLatin1StringView Type{"state"};
    std::chrono::seconds timer{};
    qint64 timerSetAt = 0;
    // Between two people: how its author stands to its recipient.
    bool accepted = false;
    bool requested = false;
    bool declined = false;
};

// About delivery.

struct ReceiptBody {
    static constexpr QLatin1StringView Type{"receipt"};
    /// Messages of the receipt's recipient that its sender has stored.
    std::vector<MessageId> delivered;
    /// It ends resending, and is not to be shown.
    bool silent = false;
    /// Those that need not come again, and are not shown: not yet, or no longer.
    std::optional<std::vector<MessageId>> kept;
    /// Those that will never be shown.
    std::optional<std::vector<MessageId>> refused;
};

/// Says nothing. Its position shows a gap before it, and its receipt shows what was passed over.
struct ReminderBody {
    static constexpr QLatin1StringView Type{"reminder"};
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

/// Its sender has moved to another channel, so no later envelope will show a gap at the end of this one.
struct MovedBody {
    static constexpr QLatin1StringView Type{"moved"};
    ChannelId channel;
    /// One past the last position that was sent on it.
    Position end = 0;
};

/// Answers a ResendBody with the messages that will not come again.
struct LostBody {
    static constexpr QLatin1StringView Type{"lost"};
    struct Lost {
        MessageId id;
        qint64 lamport = 0;
        std::optional<GroupId> group;
        /// Whoever lacks it may lack earlier ones, which are not listed.
        std::optional<bool> andEarlier;
    };
    std::vector<Lost> messages;
};

using MessageBody =
    std::variant<UnknownBody, TextBody, ReceiptBody, RequestBody, ReplyBody, FileBody, TimerBody, CallBody,
                 EditBody, DeleteBody, ReactionBody, ReadBody, CardBody, GroupChangesBody, GroupQuestionBody,
                 ContactBody, GroupJoinBody, PrivacyBody, ResendBody, MovedBody, LostBody, ReminderBody,
                 StateQuestionBody, StateBody, DeviceNameBody, CatchUpBody, InventoryBody, RowCopyBody,
                 AmendmentCopyBody, UndeliveredBody, PinBody, RoomKeysBody, RoomKeyQuestionBody, OptionsBody,
                 PollBody, VoteBody, ForgetBody, ClearBody>;

class JsonView;

/// Writes the keys `type` and `body`.
void writeTypeAndBody(protocol::ObjectWriter& field, const MessageBody& body);
MessageBody parseBody(QLatin1StringView type, const JsonView& json);

} // namespace sotto::e2ee
