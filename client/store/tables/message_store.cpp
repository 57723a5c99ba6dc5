#include "client/store/tables/message_store.h"

#include "client/store/tables/cells.h"
#include "client/store/tables/search_store.h"
#include "client/store/tables/thread_store.h"

#include <limits>

// The columns that readAll() takes.
#define SOTTO_SELECT_MESSAGES                                                                                \
    "SELECT id, tag, conversation, lamport, progress, unread, amended, held, lifetime, expires_at, sealed "  \
    "FROM messages "
// The columns that scan() reads. Takes the time.
#define SOTTO_SCAN_MESSAGES                                                                                  \
    "SELECT id, tag, conversation, lamport, amended, sealed FROM messages "                                  \
    "WHERE held = 0 AND (expires_at = 0 OR expires_at > ? OR lifetime = 0) AND "
// Takes the time up to which messages are hidden. In this form it leaves a count to an index alone.
#define SOTTO_SHOWS "id NOT IN (SELECT id FROM messages WHERE expires_at != 0 AND expires_at <= ?) "
// Takes the time.
#define SOTTO_START_TIMER                                                                                    \
    "expires_at = iif(lifetime > 0 AND expires_at = 0, ? + 1000 * lifetime, expires_at) "

// A statement about a Scope. Its first two arguments are the conversation and selectorOf().
#define SOTTO_SCOPED(start, end)                                                                             \
    (scope.thread != 0                                                                                       \
         ? start "WHERE +held = 0 AND +conversation = ? AND thread != 0 AND thread = ? AND " end             \
         : start "WHERE held = 0 AND conversation = ? AND (aside != ? OR thread = 0) AND " end)

namespace sotto::store {
namespace {

qint64 selectorOf(const Scope& scope) {
    return scope.thread != 0 ? scope.thread : scope.isChat ? static_cast<qint64>(Aside::Yes) : -1;
}

Cell messageCell(const auto& message) {
    return cell::message(message.tag, message.conversation, message.lamport);
}

/// No seal covers these columns, so a flipped bit shows only where it gives a value that cannot be.
bool hasPossibleMarks(const StoredMessage& message) {
    return message.progress <= Progress::Read && message.lifetime >= 0s && message.expiresAt >= 0s &&
           (message.lifetime > 0s || message.expiresAt == 0s);
}

} // namespace

SecretBytes StoredMessage::encodeContent() const {
    SecretWriter writer(json.size() + 128);
    writer.u8(static_cast<std::uint8_t>(origin)).raw(author).bytes(id).text(authorName);
    return writer.u64(storedAt.count()).bytes(json).take();
}

bool StoredMessage::decodeContent(ByteView record) {
    Reader reader(record);
    origin = static_cast<Origin>(reader.u8());
    author = reader.fixed<protocol::AccountId>();
    id = reader.bytes().toByteArray();
    authorName = reader.text();
    storedAt = WallTime(reader.u64());
    json = reader.bytes().toByteArray();
    return reader.ok();
}

StoredMessages MessageStore::readAll(sql::Rows rows, qsizetype mostBytes) {
    StoredMessages messages;
    for (qsizetype bytes = 0; bytes < mostBytes && rows.next();) {
        StoredMessage message{rows.integer(0),
                              rows.fixed<Tag>(1),
                              rows.integer(2),
                              rows.integer(3),
                              static_cast<Progress>(rows.integer(4)),
                              rows.integer(5) != 0,
                              rows.integer(6) != 0,
                              rows.integer(7),
                              std::chrono::seconds(rows.integer(8)),
                              WallTime(rows.integer(9))};
        requireSound(message.decodeContent(vault().open(messageCell(message), rows.blob(10)).view()));
        requireSound(hasPossibleMarks(message));
        bytes += message.json.size();
        messages.push_back(std::move(message));
    }
    return messages;
}

QByteArray MessageStore::seal(const StoredMessage& message) {
    return vault().seal(messageCell(message), message.encodeContent().view());
}

Tag MessageStore::tagOf(const protocol::AccountId& author, ByteView id) const {
    return vault().tag("message", Writer().raw(author).raw(id).take());
}

bool MessageStore::hasSeen(const Tag& tag) {
    return database().integer(
               "SELECT 1 FROM messages WHERE tag = ? UNION ALL SELECT 1 FROM tombstones WHERE tag = ?", tag,
               tag) == 1;
}

void MessageStore::add(StoredMessage& message, bool unreported) {
    if (message.tag == Tag())
        message.tag = tagOf(message.author, message.id);
    message.row =
        database().insert("INSERT INTO messages (tag, id_tag, conversation, lamport, progress, "
                          "unread, unreported, amended, held, lifetime,"
                          " expires_at, sealed) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                          message.tag, idTagOf(message.id), message.conversation, message.lamport,
                          message.progress, message.unread, unreported, message.amended, message.heldFor,
                          message.lifetime.count(), message.expiresAt.count(), seal(message));
}

StoredMessage MessageStore::get(qint64 row) {
    return soundValue(firstOf(readAll(database().query(SOTTO_SELECT_MESSAGES "WHERE id = ?", row))));
}

std::optional<StoredMessage> MessageStore::find(const Tag& tag) {
    return firstOf(readAll(
        database().query(SOTTO_SELECT_MESSAGES "WHERE tag = ? AND " SOTTO_SHOWS, tag, m_hiddenUpTo.count())));
}

std::optional<StoredMessage> MessageStore::findVisible(qint64 row) {
    return firstOf(readAll(database().query(
        SOTTO_SELECT_MESSAGES "WHERE id = ? AND held = 0 AND " SOTTO_SHOWS, row, m_hiddenUpTo.count())));
}

StoredMessages MessageStore::withId(ByteView id) {
    return readAll(database().query(SOTTO_SELECT_MESSAGES "WHERE id_tag = ? AND +held = 0 AND " SOTTO_SHOWS
                                                          "ORDER BY id",
                                    idTagOf(id), m_hiddenUpTo.count()));
}

StoredMessages MessageStore::afterRow(qint64 row, int limit) {
    return readAll(database().query(SOTTO_SELECT_MESSAGES "WHERE id > ? AND " SOTTO_SHOWS
                                                          "ORDER BY id LIMIT ?",
                                    row, m_hiddenUpTo.count(), limit),
                   PageBytes);
}

void MessageStore::replaceContent(const StoredMessage& message) {
    database().execute("UPDATE messages SET sealed = ?, unread = 0, unreported = 0 WHERE id = ?",
                       seal(message), message.row);
    database().execute("DELETE FROM damage WHERE message = ?", message.row);
    unindex(message.row);
}

void MessageStore::markAmended(qint64 row) {
    database().execute("UPDATE messages SET amended = 1 WHERE id = ?", row);
}

void MessageStore::setLifetime(qint64 row, std::chrono::seconds lifetime, WallTime expiresAt) {
    database().execute("UPDATE messages SET lifetime = ?, expires_at = ? WHERE id = ?", lifetime.count(),
                       expiresAt.count(), row);
}

void MessageStore::remove(qint64 row) {
    database().execute("DELETE FROM messages WHERE id = ?", row);
    unindex(row);
}

void MessageStore::addTombstone(const Tag& tag, Day today) {
    database().execute("REPLACE INTO tombstones VALUES (?, ?)", tag, today);
}

void MessageStore::undoFailure(qint64 row) {
    database().execute("UPDATE messages SET progress = ? WHERE id = ? AND progress = ?", Progress::Sent, row,
                       Progress::Failed);
}

bool MessageStore::raiseProgress(qint64 row, Progress progress, WallTime now) {
    return database().execute("UPDATE messages SET progress = ?, " SOTTO_START_TIMER
                              "WHERE id = ? AND progress < ?",
                              progress, now.count(), row, progress) > 0;
}

void MessageStore::markRead(qint64 row, WallTime now) {
    database().execute("UPDATE messages SET unread = 0, " SOTTO_START_TIMER "WHERE id = ?", now.count(), row);
}

void MessageStore::markReported(qint64 row, WallTime now) {
    database().execute("UPDATE messages SET unreported = 0, " SOTTO_START_TIMER "WHERE id = ?", now.count(),
                       row);
}

StoredMessages MessageStore::expired(WallTime now, int limit) {
    StoredMessages due =
        readAll(database().query(SOTTO_SELECT_MESSAGES "WHERE expires_at != 0 AND expires_at <= ? LIMIT ?",
                                 now.count(), limit),
                PageBytes);
    // That time came from the index. Nothing is erased unless the row agrees.
    for (const StoredMessage& message : due)
        requireSound(database().integer("SELECT expires_at FROM messages WHERE id = ?", message.row) ==
                     message.expiresAt.count());
    return due;
}

StoredMessages MessageStore::expiredAfterRow(qint64 row, WallTime now) {
    return readAll(database().query(SOTTO_SELECT_MESSAGES
                                    "WHERE id > ? AND id IN (SELECT id FROM messages WHERE expires_at != 0 "
                                    "AND expires_at <= ?) ORDER BY id",
                                    row, now.count()),
                   PageBytes);
}

std::optional<WallTime> MessageStore::nextExpiry() {
    const auto next = database().integer("SELECT expires_at FROM messages WHERE expires_at != 0 AND "
                                         "expires_at > ? ORDER BY expires_at LIMIT 1",
                                         m_hiddenUpTo.count());
    return next ? std::optional(WallTime(*next)) : std::nullopt;
}

StoredMessages MessageStore::before(const Scope& scope, qint64 lamport, int limit) {
    const auto lowest = database().integer(
        SOTTO_SCOPED("SELECT lamport FROM messages ",
                     "lamport < ? AND " SOTTO_SHOWS "ORDER BY lamport DESC LIMIT 1 OFFSET ?"),
        scope.conversation, selectorOf(scope), lamport, m_hiddenUpTo.count(), limit - 1);
    return readAll(database().query(
        SOTTO_SCOPED(SOTTO_SELECT_MESSAGES, "lamport >= ? AND lamport < ? AND " SOTTO_SHOWS),
        scope.conversation, selectorOf(scope), lowest.value_or(0), lamport, m_hiddenUpTo.count()));
}

StoredMessages MessageStore::after(const Scope& scope, qint64 lamport, int limit) {
    const auto highest =
        database().integer(SOTTO_SCOPED("SELECT lamport FROM messages ",
                                        "lamport > ? AND " SOTTO_SHOWS "ORDER BY lamport LIMIT 1 OFFSET ?"),
                           scope.conversation, selectorOf(scope), lamport, m_hiddenUpTo.count(), limit - 1);
    return readAll(
        database().query(SOTTO_SCOPED(SOTTO_SELECT_MESSAGES, "lamport > ? AND lamport <= ? AND " SOTTO_SHOWS),
                         scope.conversation, selectorOf(scope), lamport,
                         highest.value_or(std::numeric_limits<qint64>::max()), m_hiddenUpTo.count()));
}

TimelinePlace MessageStore::startOfLast(const Scope& scope, int count) {
    const auto lowest = database().integer(
        SOTTO_SCOPED("SELECT lamport FROM messages ", SOTTO_SHOWS "ORDER BY lamport DESC LIMIT 1 OFFSET ?"),
        scope.conversation, selectorOf(scope), m_hiddenUpTo.count(), count - 1);
    if (!lowest)
        return {};
    const auto fromThere =
        database().integer(SOTTO_SCOPED("SELECT count(*) FROM messages ", "lamport >= ? AND " SOTTO_SHOWS),
                           scope.conversation, selectorOf(scope), *lowest, m_hiddenUpTo.count());
    return {*lowest - 1, soundValue(fromThere) - count};
}

void MessageStore::checkOrderOf(qint64 conversation) {
    requireSound(
        database().integer("SELECT (SELECT count(*), total(id), total(lamport % 65521) FROM messages WHERE "
                           "held = 0 AND conversation = ?)"
                           " = (SELECT count(*), total(id), total(lamport % 65521) FROM messages NOT INDEXED"
                           " WHERE held = 0 AND conversation = ?)",
                           conversation, conversation) == 1);
}

template <typename Visit>
auto MessageStore::look(const sql::Rows& row, const Visit& visit) {
    MessageGlimpse glimpse{row.integer(0), row.fixed<Tag>(1), row.integer(2), row.integer(3),
                           row.integer(4) != 0};
    const SecretBytes content = vault().open(messageCell(glimpse), row.blob(5));
    // As StoredMessage::encodeContent() wrote it.
    Reader reader(content.view());
    reader.raw(sizeof(Origin) + protocol::AccountId::Size);
    reader.bytes();
    glimpse.authorName = reader.bytes();
    glimpse.storedAt = WallTime(reader.u64());
    glimpse.json = reader.bytes();
    return visit(glimpse);
}

bool MessageStore::scan(const MessageScan& way, const std::function<bool(const MessageGlimpse&)>& visit) {
    qint64 last = way.row;
    for (sql::Rows rows = database().query(way.ascending ? SOTTO_SCAN_MESSAGES "id > ? ORDER BY id"
                                                         : SOTTO_SCAN_MESSAGES "id < ? ORDER BY id DESC",
                                           way.now.count(), way.row);
         rows.next();) {
        // Rows out of order could send a search round in circles.
        requireSound(way.ascending ? rows.integer(0) > last : rows.integer(0) < last);
        last = rows.integer(0);
        if (!look(rows, visit))
            return false;
    }
    return true;
}

bool MessageStore::walk(const MessageScan& way, const std::function<bool(qint64, qint64)>& visit) {
    for (sql::Rows rows = database().query(
             way.ascending ? "SELECT id, lamport FROM messages WHERE held = 0 AND conversation = ? AND "
                             "(lamport, id) > (?, ?) ORDER BY lamport, id"
                           : "SELECT id, lamport FROM messages WHERE held = 0 AND conversation = ? AND "
                             "(lamport, id) < (?, ?) ORDER BY lamport DESC, id DESC",
             way.conversation, way.lamport, way.row);
         rows.next();) {
        if (!visit(rows.integer(0), rows.integer(1)))
            return false;
    }
    return true;
}

void MessageStore::glimpse(qint64 row, WallTime now,
                           const std::function<void(const MessageGlimpse&)>& visit) {
    if (sql::Rows rows = database().query(SOTTO_SCAN_MESSAGES "id = ?", now.count(), row); rows.next())
        look(rows, visit);
}

void MessageStore::unindex(qint64 row) {
    SearchStore(database(), vault()).removeWithRow(row);
}

qint64 MessageStore::lastRow() {
    return database().integer("SELECT max(id) FROM messages").value_or(0);
}

int MessageStore::unreadCount(qint64 conversation) {
    return static_cast<int>(
        database()
            .integer("SELECT count(*) FROM messages WHERE unread = 1 AND conversation = ? AND " SOTTO_SHOWS,
                     conversation, m_hiddenUpTo.count())
            .value_or(0));
}

std::optional<qint64> MessageStore::firstUnread(const Scope& scope) {
    return database().integer(
        "SELECT lamport FROM messages INDEXED BY messages_unread WHERE unread = 1 AND conversation = ? AND "
        "iif(?, thread = ?, aside != ? OR thread = 0) AND " SOTTO_SHOWS "ORDER BY lamport LIMIT 1",
        scope.conversation, scope.thread != 0, scope.thread, selectorOf(scope), m_hiddenUpTo.count());
}

StoredMessages MessageStore::unread(const Scope& scope, qint64 upToLamport, int limit) {
    return readAll(database().query(SOTTO_SELECT_MESSAGES
                                    "WHERE unread = 1 AND conversation = ? AND iif(?, thread = ?, aside != ? "
                                    "OR thread = 0) AND lamport <= ? AND " SOTTO_SHOWS "LIMIT ?",
                                    scope.conversation, scope.thread != 0, scope.thread, selectorOf(scope),
                                    upToLamport, m_hiddenUpTo.count(), limit),
                   PageBytes);
}

StoredMessages MessageStore::unreported(int limit) {
    return readAll(database().query(SOTTO_SELECT_MESSAGES "WHERE unreported = 1 AND " SOTTO_SHOWS
                                                          "ORDER BY id LIMIT ?",
                                    m_hiddenUpTo.count(), limit),
                   PageBytes);
}

qint64 MessageStore::heldCount(Holder holder) {
    return database()
        .integer("SELECT count(*) FROM messages WHERE held != 0 AND held = ?", holder)
        .value_or(0);
}

std::vector<qint64> MessageStore::heldRows() {
    std::vector<qint64> held;
    for (auto rows = database().query("SELECT id FROM messages WHERE held != 0 ORDER BY +id"); rows.next();)
        held.push_back(rows.integer(0));
    return held;
}

std::vector<qint64> MessageStore::releaseRows(Holder holder) {
    std::vector<qint64> released;
    for (auto rows =
             database().query("SELECT id FROM messages WHERE held != 0 AND held = ? ORDER BY id", holder);
         rows.next();)
        released.push_back(rows.integer(0));
    database().execute(
        "UPDATE messages SET held = 0, unread = 1, unreported = 1 WHERE held != 0 AND held = ?", holder);
    // The index leaves out what is held.
    for (const qint64 row : released)
        unindex(row);
    return released;
}

void MessageStore::dropHeld(Holder holder) {
    database().execute("DELETE FROM messages WHERE held != 0 AND held = ?", holder);
}

WallTime MessageStore::timeNear(qint64 row) {
    for (const char* statement :
         {"SELECT tag, conversation, lamport, sealed FROM messages WHERE id < ? ORDER BY id DESC",
          "SELECT tag, conversation, lamport, sealed FROM messages WHERE id > ? ORDER BY id"}) {
        for (sql::Rows rows = database().query(statement, row); rows.next();) {
            const auto content =
                vault().tryOpen(cell::message(rows.blob(0), rows.integer(1), rows.integer(2)), rows.blob(3));
            if (StoredMessage near; content && near.decodeContent(content->view()))
                return near.storedAt;
        }
    }
    return {};
}

} // namespace sotto::store
