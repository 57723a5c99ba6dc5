#pragma once

#include "client/store/tables/message_store.h"

namespace sotto::store {

/// Where a message shows. Stored by number.
enum class Aside : std::uint8_t {
    /// In its chat, and in its thread if it has one.
    No,
    Yes,
    /// In its chat, until the message that it stands under has come.
    Orphan,
};

/// The marks by which messages are found: their threads, mentions and pins. All follow from their contents.
class ThreadStore : public Table {
public:
    ThreadStore(sql::Database& database, Vault& vault, WallTime hiddenUpTo = {})
        : Table(database, vault), m_hiddenUpTo(hiddenUpTo) {}

    /// For Scope::thread.
    qint64 keyOf(qint64 conversation, ByteView root) const;
    void mark(qint64 row, qint64 thread, Aside aside, bool mentions, bool pinned);
    /// The message that they stand under has come or gone. Returns the rows that this moves.
    std::vector<qint64> setRooted(qint64 thread, bool isRooted);

    struct Summary {
        int replies = 0;
        int unread = 0;
        qint64 lastRow = 0;
    };
    Summary summary(qint64 thread);
    int unreadAside(qint64 conversation);
    int unreadMentions(qint64 conversation);

    // Rows, the newest first.
    std::vector<qint64> mentions(int limit);
    std::vector<qint64> pinned(qint64 conversation, int limit);

private:
    WallTime m_hiddenUpTo;
};

} // namespace sotto::store
