#pragma once

#include "client/store/table.h"
#include "common/base/clock.h"

namespace sotto::store {

enum class Origin : std::uint8_t { Received, Sent, KeyChangeNotice, LostNotice, GroupNotice, Damaged };

/// It only ever rises. Failed stands above Sent, since a copy for the user's other devices may still leave.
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
    /// For a GroupNotice, the change.
    QByteArray json;

    /// The fields from `origin` on.
    SecretBytes encodeContent() const;
    [[nodiscard]] bool decodeContent(ByteView record);
};

using StoredMessages = std::vector<StoredMessage>;

/// A way through the messages that are neither held nor past their time.
struct MessageScan {
    /// Zero for all conversations, by row; otherwise that one, by lamport and row.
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
    /// Valid during the visit.
    ByteView json;
};

/// The rows of all timelines. A held message is in none until it is released.
class MessageStore : public Table {
public:
    using Table::Table;

    Tag tagOf(const protocol::AccountId& author, ByteView id) const;
    /// It is here, or was and has expired.
    bool hasSeen(const Tag& tag);
    /// Sets its row and its tag.
    void add(StoredMessage& message, bool unreported);
    StoredMessage get(qint64 row);
    std::optional<StoredMessage> find(const Tag& tag);
    std::optional<StoredMessage> findVisible(qint64 row);
    /// By anyone, oldest first.
    StoredMessages withId(ByteView id);
    /// Held ones too, in order of arrival.
    StoredMessages afterRow(qint64 row, int limit);

    /// Saves its content, and takes it as read and reported.
    void replaceContent(const StoredMessage& message);
    void markAmended(qint64 row);
    /// `expiresAt` is zero for a timer that has yet to start.
    void setLifetime(qint64 row, std::chrono::seconds lifetime, WallTime expiresAt);
    void remove(qint64 row);
    void addTombstone(const Tag& tag, Day today);
    void removeTombstonesBefore(Day day);

    // Each of these also starts the timer of a message that has one.
    /// False if it had come as far already.
    bool raiseProgress(qint64 row, Progress progress, WallTime now);
    void markRead(qint64 row, WallTime now);
    void markReported(qint64 row, WallTime now);

    StoredMessages expired(WallTime now, int limit);
    std::optional<WallTime> nextExpiry();

    /// `limit` messages next to `lamport`, and all that share a lamport with them, in no order.
    StoredMessages before(qint64 conversation, qint64 lamport, int limit);
    StoredMessages after(qint64 conversation, qint64 lamport, int limit);

    /// Visits messages in turn until `visit` returns false. Returns whether it came to the end instead.
    bool scan(const MessageScan& way, const std::function<bool(const MessageGlimpse&)>& visit);
    qint64 lastRow();

    int unreadCount(qint64 conversation);
    std::optional<qint64> firstUnread(qint64 conversation);
    StoredMessages unread(qint64 conversation, qint64 upToLamport, int limit);
    StoredMessages unreported(int limit);

    qint64 heldCount(Holder holder);
    /// The rows of all that is held, oldest first.
    std::vector<qint64> heldRows();
    /// Shows what was held, as unread, and returns it.
    StoredMessages release(Holder holder);
    void dropHeld(Holder holder);

private:
    StoredMessages readAll(sql::Rows rows);
    QByteArray seal(const StoredMessage& message);
};

} // namespace sotto::store
