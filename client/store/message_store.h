#pragma once

#include "client/store/table.h"
#include "common/base/clock.h"

namespace sotto::store {

enum class Origin : std::uint8_t { Received, Sent, KeyChangeNotice, LostNotice };

/// It only ever rises.
enum class Progress : std::uint8_t { Sending, Failed, Sent, Delivered };

struct StoredMessage {
    qint64 row = 0;
    /// From MessageStore::tagOf().
    Tag tag;
    qint64 conversation = 0;
    qint64 lamport = 0;
    Progress progress = Progress::Sending;
    bool unread = false;

    Origin origin = Origin::Received;
    protocol::AccountId author;
    QString authorName;
    /// By this device's clock.
    WallTime storedAt{};
    /// As it went through the channel, so that it can go again, and a later version can read more of it.
    QByteArray json;
};

using StoredMessages = std::vector<StoredMessage>;

/// The rows of all timelines. A held message is in none until it is released.
class MessageStore : public Table {
public:
    using Table::Table;

    Tag tagOf(const protocol::AccountId& author, ByteView id) const;
    bool contains(const Tag& tag);
    /// Sets its row. An unread message is also unreported.
    void add(StoredMessage& message, PeerId heldFor = 0);
    StoredMessage get(qint64 row);
    /// False if it had come as far already.
    bool raiseProgress(qint64 row, Progress progress);

    /// `limit` messages next to `lamport`, and all that share a lamport with them, in no order.
    StoredMessages before(qint64 conversation, qint64 lamport, int limit);
    StoredMessages after(qint64 conversation, qint64 lamport, int limit);

    int unreadCount(qint64 conversation);
    std::optional<qint64> firstUnread(qint64 conversation);
    /// False if there was nothing to mark.
    bool markRead(qint64 conversation, qint64 upToLamport);

    StoredMessages unreported(int limit);
    void markReported(qint64 row);

    qint64 heldCount(PeerId peer);
    /// Shows what was held for `peer`, as unread, and returns it.
    StoredMessages release(PeerId peer);
    void dropHeld(PeerId peer);

private:
    StoredMessages readAll(sql::Rows rows);
};

} // namespace sotto::store
