#pragma once

#include "client/store/tables/table.h"
#include "common/base/clock.h"

namespace sotto::store {

enum class Origin : std::uint8_t {
    Received,
    Sent,
    KeyChangeNotice,
    LostNotice,
    GroupNotice,
    Damaged,
    RoomNotice
};

/// It rises, but for MessageStore::undoFailure(). Failed stands above Sent, since a copy for the user's other
/// devices may still leave.
enum class Progress : std::uint8_t { Sending, Sent, Failed, Delivered, Read };

/// Who must be accepted before a message shows: a peer's id, or a group's conversation, negated.
using Holder = qint64;

struct StoredMessage {
    qint64 row = 0;
    /// From MessageStore::tagOf().
    Tag tag;
    qint64 conversation = 0;
    qint64 lamport = 0;
    Progress progress = Progress::Sending;
    bool unread = false;
    /// AmendmentStore has something for it.
    bool amended = false;
    Holder heldFor = 0;
    std::chrono::seconds lifetime{};
    /// Zero until its timer has started.
    WallTime expiresAt{};

    Origin origin = Origin::Received;
    protocol::AccountId author;
    QByteArray id;
    QString authorName;
    /// By this device's clock.
    WallTime storedAt{};
    /// As it went through the channel, so that it can go again, and a later version can read more of it.
    /// For a GroupNotice, the change. For a KeyChangeNotice, nothing, or the generation of a key that the
    /// same account has renewed.
    QByteArray json;

    /// The fields from `origin` on.
    SecretBytes encodeContent() const;
    [[nodiscard]] bool decodeContent(ByteView record);
};

using StoredMessages = std::vector<StoredMessage>;

/// Some of a conversation's messages.
struct Scope {
    Scope(qint64 whole) : conversation(whole) {}
    static Scope ofChat(qint64 conversation) { return {conversation, true, 0}; }
    static Scope ofThread(qint64 conversation, qint64 key) { return {conversation, false, key}; }

    qint64 conversation = 0;
    /// Without the replies that show only in their threads.
    bool isChat = false;
    qint64 thread = 0;

private:
    Scope(qint64 id, bool chat, qint64 key) : conversation(id), isChat(chat), thread(key) {}
};

struct TimelinePlace {
    /// It lies above this lamport,
    qint64 after = 0;
    /// and past this many more messages.
    qint64 skip = 0;
};

/// A way through the messages that are neither held nor past their time.
struct MessageScan {
    /// For walk().
    qint64 conversation = 0;
    bool ascending = false;
    /// It starts beyond this place.
    qint64 row = 0;
    qint64 lamport = 0;
    WallTime now{};
};

/// What a scan shows of a message, at a fraction of the cost of a StoredMessage.
struct MessageGlimpse {
    qint64 row = 0;
    Tag tag;
    qint64 conversation = 0;
    qint64 lamport = 0;
    bool amended = false;
    WallTime storedAt{};
    // Valid during the visit.
    ByteView authorName;
    ByteView json;
};

/// The rows of all timelines. A held message is in none until it is released. A function that returns a
/// page may give fewer than its limit at any time: only an empty one is the last.
class MessageStore : public Table {
public:
    /// Those whose timers have run out by `hiddenUpTo` are found only by get() and expired().
    MessageStore(sql::Database& database, Vault& vault, WallTime hiddenUpTo = {})
        : Table(database, vault), m_hiddenUpTo(hiddenUpTo) {}

    Tag tagOf(const protocol::AccountId& author, ByteView id) const;
    /// It is here, or was and has expired.
    bool hasSeen(const Tag& tag);
    /// Sets its row and, if it has none, its tag.
    void add(StoredMessage& message, bool unreported);
    StoredMessage get(qint64 row);
    std::optional<StoredMessage> find(const Tag& tag);
    std::optional<StoredMessage> findVisible(qint64 row);
    /// By anyone, oldest first.
    StoredMessages withId(ByteView id);
    /// A page. Held ones too, in order of arrival.
    StoredMessages afterRow(qint64 row, int limit);

    /// Saves its content, and takes it as read and reported.
    void replaceContent(const StoredMessage& message);
    void markAmended(qint64 row);
    /// `expiresAt` is zero for a timer that has yet to start.
    void setLifetime(qint64 row, std::chrono::seconds lifetime, WallTime expiresAt);
    void remove(qint64 row);
    void addTombstone(const Tag& tag, Day today);

    /// Takes a message that had failed back to Sent.
    void undoFailure(qint64 row);

    // Each of these also starts the timer of a message that has one.
    /// False if it had come as far already.
    bool raiseProgress(qint64 row, Progress progress, WallTime now);
    void markRead(qint64 row, WallTime now);
    void markReported(qint64 row, WallTime now);

    /// A page.
    StoredMessages expired(WallTime now, int limit);
    /// The same, from beyond this row on, by row.
    StoredMessages expiredAfterRow(qint64 row, WallTime now);
    /// Of those that are not hidden.
    std::optional<WallTime> nextExpiry();

    /// `limit` messages next to `lamport`, and all that share a lamport with them, in no order.
    StoredMessages before(const Scope& scope, qint64 lamport, int limit);
    StoredMessages after(const Scope& scope, qint64 lamport, int limit);

    /// Where the last `count` messages of a conversation begin.
    TimelinePlace startOfLast(const Scope& scope, int count);
    /// Fails with Damaged unless before() and after() can find all of a conversation. It reads the whole
    /// table.
    void checkOrderOf(qint64 conversation);

    // These two go on until `visit` returns false, and return whether they came to the end instead.
    /// Through all conversations, by row.
    bool scan(const MessageScan& way, const std::function<bool(const MessageGlimpse&)>& visit);
    /// Through one, by lamport and row. It opens nothing, and includes those that are past their time.
    bool walk(const MessageScan& way, const std::function<bool(qint64 row, qint64 lamport)>& visit);
    /// Does nothing for a row that scan() would pass over.
    void glimpse(qint64 row, WallTime now, const std::function<void(const MessageGlimpse&)>& visit);
    qint64 lastRow();

    int unreadCount(qint64 conversation);
    std::optional<qint64> firstUnread(const Scope& scope);
    /// A page.
    StoredMessages unread(const Scope& scope, qint64 upToLamport, int limit);
    /// A page.
    StoredMessages unreported(int limit);

    qint64 heldCount(Holder holder);
    /// The rows of all that is held, oldest first.
    std::vector<qint64> heldRows();
    /// Shows what was held, as unread, and returns those rows, oldest first.
    std::vector<qint64> releaseRows(Holder holder);
    void dropHeld(Holder holder);

    // For mending.
    Tag idTagOf(ByteView id) const { return vault().tag("message id", id); }
    QByteArray seal(const StoredMessage& message);
    /// When the nearest row that can be read was stored.
    WallTime timeNear(qint64 row);

private:
    StoredMessages readAll(sql::Rows rows, qsizetype mostBytes = std::numeric_limits<qsizetype>::max());

    template <typename Visit>
    auto look(const sql::Rows& row, const Visit& visit);
    void unindex(qint64 row);

    WallTime m_hiddenUpTo;
};

} // namespace sotto::store
