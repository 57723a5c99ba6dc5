#pragma once

// A row of a conversation, as a front end sees it.

#include "client/core/model/people.h"
#include "client/e2ee/file_body.h"
#include "client/text/spans.h"

#include <tuple>

namespace sotto::core {

enum class EntryKind : std::uint8_t {
    Text,
    Request, ///< its text may be empty
    Accepted,
    Declined,
    KeyChanged,
    KeyRenewed,  ///< by their recovery link; the safety number stays
    Lost,        ///< a gap: stands for what cannot come, and is replaced if that comes after all
    Unsupported, ///< needs a newer version
    File,        ///< its text is the file's name
    Deleted,
    TimerSet,
    Call,
    // Changes of a group, made by Entry::from, which is empty if only the outcome is known. The text is the
    // title; the subjects are the people concerned.
    GroupCreated,
    GroupRenamed,
    MembersAdded,
    MemberRemoved,
    MemberLeft,
    AdminAdded,
    AdminRemoved,
    OwnerChanged,
    TimerRestricted,
    TimerShared,
    Damaged, ///< a stored row that cannot be read
    // Of a room. Rows store all kinds by number.
    MemberJoined,
    TopicChanged,
    RoomArchived,
    RoomReopened,
    RoomConfigured,

    Poll, ///< its text is the question
};

/// How a text that the user has written is to be read.
enum class Markup : std::uint8_t { Plain, Markdown };

enum class DeliveryState : std::uint8_t { Sending, Sent, Delivered, Failed, Read };

/// How many of those to whom a message in a group was written have it, and have read it. All are zero until
/// the first receipt.
struct Reach {
    int audience = 0;
    int delivered = 0;
    int read = 0;

    bool operator==(const Reach&) const = default;
};

/// Stored by number.
enum class CallOutcome : std::uint8_t { Unknown, Missed, Answered, Declined };

/// The message that an entry replies to, as it is now.
struct Quote {
    /// Zero if it has not come, or is gone.
    qint64 row = 0;
    qint64 lamport = 0;
    QString from;
    QString text;
    /// Always set.
    QString id;
};

struct Reaction {
    QString from;
    QString emoji;
};

struct PollOption {
    QString text;
    QStringList voters;

    bool operator==(const PollOption&) const = default;
};

/// One row of a timeline.
struct Entry {
    /// Identifies it within this profile.
    qint64 row = 0;
    /// Identifies it, with its author, on every device.
    QString id;
    /// The other person's name, or a group's id.
    QString conversation;
    QString from;
    bool outgoing = false;
    EntryKind kind = EntryKind::Text;
    QString text;
    /// For display only.
    WallTime time{};
    /// Of an outgoing entry. In a group it is Delivered or Read only once that holds for all.
    DeliveryState delivery = DeliveryState::Sending;
    /// Those whom an outgoing entry will never reach. In a group, others may have it.
    QStringList failedFor;
    bool unread = false;

    qint64 lamport = 0;
    QByteArray author;

    bool edited = false;
    std::optional<Quote> quote;
    /// One for each person at most.
    QList<Reaction> reactions;
    std::optional<e2ee::FileBody> file;
    QStringList subjects;
    CallOutcome call = CallOutcome::Unknown;
    /// How long it lasts once it has been sent or read; for TimerSet, the new setting. Zero is for ever.
    std::chrono::seconds lifetime{};
    /// Of words().
    QList<text::Span> spans;
    /// Someone else calls on the user in it.
    bool mentioned = false;
    /// Of `from`, in a group.
    Namesake namesake = Namesake::Present;
    Reach reach;
    /// The names behind `reach`, which a DeliveryChange does not bring up to date.
    QStringList deliveredTo;
    QStringList readBy;

    /// The id of the message that it stands under, if any.
    QString thread;
    /// It shows only there.
    bool isAside = false;
    /// Of the thread that it is in, or that stands under it.
    bool isFollowed = false;
    int replies = 0;
    int unreadReplies = 0;
    /// The last few who have replied.
    QStringList repliers;
    bool pinned = false;
    /// The admin who deleted someone else's message.
    QString deletedBy;
    /// Who wrote it elsewhere, by the word of `from`, who has imported it.
    QString importedAuthor;

    bool forwarded = false;
    /// Its text, or its file's caption, has markup.
    bool formatted = false;
    /// See words().
    QString rendered;
    QList<PollOption> options;
    bool takesOneVote = false;
    /// How long the user was in a call.
    std::chrono::seconds callLength{};

    /// Its text, or its file's caption, as it reads: without markup.
    const QString& words() const { return file || formatted ? rendered : text; }
    /// Empty where it has none.
    e2ee::FileDetails fileDetails() const {
        return file ? file->details.value_or(e2ee::FileDetails()) : e2ee::FileDetails();
    }

    /// Whether the chat or the thread of that name shows it.
    bool showsIn(const QString& name) const;
    /// The display order, which every device agrees on. A new entry may belong before the last one.
    bool isBefore(const Entry& other) const {
        return std::tie(lamport, author, id) < std::tie(other.lamport, other.author, other.id);
    }
};

struct DeliveryChange {
    qint64 row = 0;
    DeliveryState state = DeliveryState::Sending;
    /// Only if that has changed too.
    std::optional<Reach> reach;
};

/// An edit, deletion, reaction, pin or vote by someone else, for scripts.
struct Amendment {
    enum class Kind : std::uint8_t { Edit, Delete, Reaction, Pin, Unpin, Vote };

    qint64 row = 0;
    Kind kind = Kind::Edit;
    QString id;
    QString target;
    QString conversation;
    QString from;
    /// The new text, the emoji, or the numbers of the options; empty for what was taken back.
    QString text;
};

} // namespace sotto::core
