#include "client/store/tables/thread_store.h"

namespace sotto::store {
namespace {

std::vector<qint64> rowsIn(sql::Rows rows) {
    std::vector<qint64> found;
    while (rows.next())
        found.push_back(rows.integer(0));
    return found;
}

} // namespace

qint64 ThreadStore::keyOf(qint64 conversation, ByteView root) const {
    return static_cast<qint64>(
        Reader(vault().tag("thread", Writer().u64(conversation).raw(root).take())).u64() | 1U);
}

void ThreadStore::mark(qint64 row, qint64 thread, Aside aside, bool mentions, bool pinned) {
    database().execute("UPDATE messages SET thread = ?, aside = ?, mention = ?, pinned = ? WHERE id = ? AND "
                       "(thread, aside, mention, pinned) != (?, ?, ?, ?)",
                       thread, aside, mentions, pinned, row, thread, aside, mentions, pinned);
}

std::vector<qint64> ThreadStore::setRooted(qint64 thread, bool isRooted) {
    const auto [from, to] =
        isRooted ? std::pair(Aside::Orphan, Aside::Yes) : std::pair(Aside::Yes, Aside::Orphan);
    std::vector<qint64> moved = rowsIn(database().query(
        "SELECT id FROM messages WHERE thread != 0 AND thread = ? AND aside = ?", thread, from));
    for (const qint64 row : moved)
        database().execute("UPDATE messages SET aside = ? WHERE id = ?", to, row);
    return moved;
}

ThreadStore::Summary ThreadStore::summary(qint64 thread) {
    sql::Rows rows = database().query(
        "SELECT count(*), sum(unread), max(id) FROM messages WHERE thread != 0 AND thread = ? "
        "AND (expires_at = 0 OR expires_at > ?)",
        thread, m_hiddenUpTo.count());
    return rows.next() ? Summary{static_cast<int>(rows.integer(0)), static_cast<int>(rows.integer(1)),
                                 rows.integer(2)}
                       : Summary();
}

int ThreadStore::unreadAside(qint64 conversation) {
    return static_cast<int>(database()
                                .integer("SELECT count(*) FROM messages INDEXED BY messages_unread_aside "
                                         "WHERE unread = 1 AND aside = 1 AND conversation = ? "
                                         "AND (expires_at = 0 OR expires_at > ?)",
                                         conversation, m_hiddenUpTo.count())
                                .value_or(0));
}

int ThreadStore::unreadMentions(qint64 conversation) {
    return static_cast<int>(
        database()
            .integer("SELECT count(*) FROM messages INDEXED BY messages_unread_mentioning WHERE unread = 1 "
                     "AND mention = 1 AND conversation = ? "
                     "AND (expires_at = 0 OR expires_at > ?)",
                     conversation, m_hiddenUpTo.count())
            .value_or(0));
}

std::vector<qint64> ThreadStore::mentions(int limit) {
    return rowsIn(database().query(
        "SELECT id FROM messages INDEXED BY messages_mentioning WHERE mention = 1 ORDER BY id DESC LIMIT ?",
        limit));
}

std::vector<qint64> ThreadStore::pinned(qint64 conversation, int limit) {
    return rowsIn(database().query(
        "SELECT id FROM messages WHERE pinned = 1 AND conversation = ? ORDER BY lamport DESC LIMIT ?",
        conversation, limit));
}

} // namespace sotto::store
