#pragma once

// What the client core shows to a user interface: plain values, safe to pass between threads.

#include "client/e2ee/file_body.h"
#include "client/text/spans.h"
#include "common/base/clock.h"
#include "common/base/result.h"
#include "common/protocol/team_role.h"

#include <QStringList>

#include <functional>
#include <optional>
#include <tuple>

namespace sotto::core {

/// Called once, from the event loop of the client's thread, unless the client is destroyed first.
template <typename T = std::monostate>
using Callback = std::function<void(const Result<T>&)>;

enum class ContactState : std::uint8_t {
    None,
    Requested, ///< by us
    Pending,   ///< our answer
    Accepted,
    Declined,
    Blocked,
};

struct Contact {
    QString name;
    ContactState state = ContactState::None;
    bool declinedByUs = false;
    bool verified = false;
    /// The name now stands for another key, which the other fields describe. Nothing can be sent until the
    /// user trusts or verifies it.
    bool keyChanged = false;
    /// Of their own choosing, and may be empty. Wherever trust is decided, show `name` too.
    QString displayName;
    /// Changes when their avatar may have. Zero if they never set a display name or avatar.
    qint64 cardRevision = 0;
    /// From Colleague on, an admin of the user's team has vouched for this key.
    protocol::TeamRole role = protocol::TeamRole::None;
    /// In the chat that holds their notes.
    bool isUser = false;
};

/// Which of the accounts that have gone by a name is meant.
enum class Namesake : std::uint8_t {
    Present,
    /// Someone else has the name now.
    Former,
    /// It has taken the name over, and the user has yet to trust it.
    Untrusted,
};

struct Member {
    QString name;
    QString displayName;
    bool admin = false;
    Namesake namesake = Namesake::Present;
    bool owner = false;
};

/// Stored by number.
enum class Membership : std::uint8_t {
    /// Added by someone who is no contact. Nothing shows until Groups::accept(); Groups::leave() declines.
    Invited,
    Member,
    /// Left or removed. The history stays.
    Out,
    /// Looking into an open room, without having joined it.
    Visitor,
};

/// What a room has beyond a group.
struct RoomInfo {
    QString topic;
    int memberCount = 0;
    bool isOpen = false;
    bool onlyAdminsPost = false;
    bool isArchived = false;
    /// New colleagues start in it.
    bool isDefault = false;
    bool onlyAdminsCallAll = false;
    /// The server has older entries than this device.
    bool hasOlder = false;
    /// Some entries wait for a key from another member.
    bool awaitsKey = false;
};

/// A group or a room.
struct Group {
    QString id;
    QString title;
    /// Oldest first, the user included. Accounts that can no longer be written to are left out. In a Chat, a
    /// room
    /// lists only its first few and its admins.
    QList<Member> members;
    Membership membership = Membership::Member;
    bool userIsAdmin = false;
    /// This device has missed a stretch of time. What the user writes waits until a member has told it who
    /// is in the group now.
    bool catchingUp = false;
    /// Empty if they have left, or can no longer be written to.
    QString owner;
    bool userIsOwner = false;
    /// Who would own it if its owner left.
    QString successor;
    bool timerForAdmins = false;
    /// Members whom the server says it has removed. Their copies are kept until an admin removes them here
    /// too.
    QList<Member> gone;
    std::optional<RoomInfo> room;
};

struct TeamMember {
    Contact contact;
    /// Zero until they have been looked up.
    int devices = 0;
    /// Whom this admin wants in the place of a lost owner, if anyone.
    QString nominee;
};

struct OpenInvite {
    QString id;
    /// The only one that may use it, if any.
    QString name;
    WallTime expires{};
};

struct TeamInfo {
    /// Empty if the server has no team, or the user is a guest.
    QString title;
    QString owner;
    /// The user's. Guest for anyone who is no colleague on a server with a team.
    protocol::TeamRole role = protocol::TeamRole::None;
    /// The user joined with its link, founded it, or has verified one of its admins. Until then it is only
    /// the server's word, and these lists are empty.
    bool isAdopted = false;
    bool mayFound = false;
    /// By name, the user included.
    QList<TeamMember> members;
    QList<OpenInvite> invites;
};

struct User {
    QString name;
    bool online = false;
};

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

/// The same on all the user's devices.
struct ChatOptions {
    static constexpr WallTime ForGood{qint64{1} << 52};

    bool mentionsOnly = false;
    bool pinned = false;
    bool archived = false;
    /// Until then not even a mention notifies.
    WallTime mutedUntil{};
    /// Until it is opened, or marked as read.
    bool markedUnread = false;
    /// Of a thread.
    bool following = false;

    bool isQuiet(WallTime now) const { return mentionsOnly || mutedUntil > now; }
};

struct Chat {
    /// For a group, only `name` is set, to its id. So `contact.name` always names the conversation.
    Contact contact;
    std::optional<Entry> last;
    int unread = 0;
    QString draft;
    /// Higher is more recent.
    qint64 activity = 0;
    std::optional<Group> group;
    /// The lifetime of new messages, or zero.
    std::chrono::seconds timer{};
    ChatOptions options;
    /// Unread, in its threads too.
    int mentions = 0;
    /// They are not in `unread`.
    int unreadReplies = 0;
};

/// What the user's contacts are told.
struct Privacy {
    bool deliveryReceipts = true;
    bool readReceipts = true;
    bool typing = true;
};

struct Device {
    quint32 id = 0;
    bool current = false;
    bool primary = false;
    /// As that device calls itself. Empty until it has said.
    QString name;
    /// When the server last heard from it, as of Devices::refresh(). Zero if that is not known.
    WallTime lastSeen{};
};

struct ConnectionStatus {
    enum class State : std::uint8_t { Offline, Connecting, Online };

    State state = State::Offline;
    /// Why the last attempt or connection ended. It stays while the next attempt runs.
    std::optional<Error> cause;
};

enum class KeychainAnswer : std::uint8_t {
    Done,
    /// There is no keychain, or it is locked, or the user said no.
    Refused,
    Silent,
};

enum class EnrolmentStep : std::uint8_t { FindingServer, MakingKeys, FetchingBackup, Registering };

/// How a recovery link is used in an empty profile.
struct RecoveryChoice {
    /// Replace the identity key, and drop every other device.
    bool newKey = false;
    /// Take no backup from this time on, since a thief may have written it.
    WallTime before = WallTime::max();
};

struct RecoveryInfo {
    bool hasLink = false;
    bool isPrimary = false;
    /// It is time to ask the user to make one.
    bool needsReminder = false;
    /// By the server's word. Zero if there is none, or it has not been asked.
    WallTime backedUpAt{};
    /// From when a device can replace the link without it. Zero unless one has asked to.
    WallTime releaseAt{};
};

/// The server's directory log, as far as it has been checked.
struct LogInfo {
    qint64 size = 0;
    QString root;
    qint64 epoch = 0;
};

/// Whether the server has been caught, and this device stays offline for that.
constexpr bool isLie(ErrorCode code) {
    return code >= ErrorCode::LogForked && code <= ErrorCode::LogHidesTeam;
}

/// Fails with EmptyMessage, MessageTooLong or NotText.
Result<> checkText(const QString& text);
/// A body's `formatted`, which is left out where it would change nothing.
std::optional<bool> formattedFlag(const QString& text, Markup markup);
/// Whether the name of a conversation is the id of a group or a room. No user name is as long.
bool isGroupId(const QString& conversation);
/// A room's id is also a group's.
bool isRoomId(const QString& conversation);

// A thread goes by a name of its own wherever a chat is read or written to.
QString threadName(const QString& conversation, const QString& root);
/// The name itself, unless it is a thread's.
QString chatOf(const QString& name);
/// Empty unless it is a thread's.
QString rootOf(const QString& name);

/// As "1.5 MiB", in no language.
QString sizeInWords(qint64 bytes);

} // namespace sotto::core
