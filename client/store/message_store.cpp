#include "client/store/message_store.h"

#include <limits>

// The columns that readAll() takes.
#define SOTTO_SELECT_MESSAGES                                                                                \
    "SELECT id, tag, conversation, lamport, progress, unread, amended, held, lifetime, expires_at, sealed "  \
    "FROM messages "
// The columns that scan() reads. Takes the time.
#define SOTTO_SCAN_MESSAGES                                                                                  \
    "SELECT id, tag, conversation, lamport, amended, sealed FROM messages "                                  \
    "WHERE held = 0 AND (expires_at = 0 OR expires_at > ?) AND "
// Takes the time.
#define SOTTO_START_TIMER                                                                                    \
    "expires_at = iif(lifetime > 0 AND expires_at = 0, ? + 1000 * lifetime, expires_at) "

namespace sotto::store {
namespace {

Cell messageCell(const auto& message) {
    return {"messages.sealed",
            Writer().raw(message.tag).u64(message.conversation).u64(message.lamport).take()};
}

/// The last field of what StoredMessage::encodeContent() wrote.
ByteView jsonOfContent(ByteView record) {
    Reader reader(record);
    reader.raw(sizeof(Origin) + protocol::AccountId::Size);
    reader.bytes();
    reader.bytes();
    reader.u64();
    return reader.bytes();
}

sql::Rows rowsOfScan(sql::Database& database, const MessageScan& way) {
    if (way.conversation == 0)
        return database.query(way.ascending ? SOTTO_SCAN_MESSAGES "id > ? ORDER BY id"
                                            : SOTTO_SCAN_MESSAGES "id < ? ORDER BY id DESC",
                              way.now.count(), way.row);
    return database.query(way.ascending ? SOTTO_SCAN_MESSAGES
                              "conversation = ? AND (lamport, id) > (?, ?) ORDER BY lamport, id"
                                        : SOTTO_SCAN_MESSAGES
                              "conversation = ? AND (lamport, id) < (?, ?) ORDER BY lamport DESC, id DESC",
                          way.now.count(), way.conversation, way.lamport, way.row);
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

StoredMessages MessageStore::readAll(sql::Rows rows) {
    StoredMessages messages;
    while (rows.next()) {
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
    message.tag = tagOf(message.author, message.id);
    message.row = database().insert("INSERT INTO messages (tag, id_tag, conversation, lamport, progress, "
                                    "unread, unreported, amended, held, lifetime,"
                                    " expires_at, sealed) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                                    message.tag, vault().tag("message id", message.id), message.conversation,
                                    message.lamport, message.progress, message.unread, unreported,
                                    message.amended, message.heldFor, message.lifetime.count(),
                                    message.expiresAt.count(), seal(message));
}

StoredMessage MessageStore::get(qint64 row) {
    return soundValue(firstOf(readAll(database().query(SOTTO_SELECT_MESSAGES "WHERE id = ?", row))));
}

std::optional<StoredMessage> MessageStore::find(const Tag& tag) {
    return firstOf(readAll(database().query(SOTTO_SELECT_MESSAGES "WHERE tag = ?", tag)));
}

std::optional<StoredMessage> MessageStore::findVisible(qint64 row) {
    return firstOf(readAll(database().query(SOTTO_SELECT_MESSAGES "WHERE id = ? AND held = 0", row)));
}

StoredMessages MessageStore::withId(ByteView id) {
    return readAll(database().query(SOTTO_SELECT_MESSAGES "WHERE id_tag = ? AND +held = 0 ORDER BY id",
                                    vault().tag("message id", id)));
}

StoredMessages MessageStore::afterRow(qint64 row, int limit) {
    return readAll(database().query(SOTTO_SELECT_MESSAGES "WHERE id > ? ORDER BY id LIMIT ?", row, limit));
}

void MessageStore::replaceContent(const StoredMessage& message) {
    database().execute("UPDATE messages SET sealed = ?, unread = 0, unreported = 0 WHERE id = ?",
                       seal(message), message.row);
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
}

void MessageStore::addTombstone(const Tag& tag, Day today) {
    database().execute("REPLACE INTO tombstones VALUES (?, ?)", tag, today);
}

void MessageStore::removeTombstonesBefore(Day day) {
    database().execute("DELETE FROM tombstones WHERE day < ?", day);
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
    return readAll(database().query(SOTTO_SELECT_MESSAGES "WHERE expires_at != 0 AND expires_at <= ? LIMIT ?",
                                    now.count(), limit));
}

std::optional<WallTime> MessageStore::nextExpiry() {
    const auto next = database().integer(
        "SELECT expires_at FROM messages WHERE expires_at != 0 ORDER BY expires_at LIMIT 1");
    return next ? std::optional(WallTime(*next)) : std::nullopt;
}

StoredMessages MessageStore::before(qint64 conversation, qint64 lamport, int limit) {
    const auto lowest = database().integer("SELECT lamport FROM messages WHERE held = 0 AND conversation = ?"
                                           " AND lamport < ? ORDER BY lamport DESC LIMIT 1 OFFSET ?",
                                           conversation, lamport, limit - 1);
    return readAll(database().query(SOTTO_SELECT_MESSAGES
                                    "WHERE held = 0 AND conversation = ? AND lamport >= ? AND lamport < ?",
                                    conversation, lowest.value_or(0), lamport));
}

StoredMessages MessageStore::after(qint64 conversation, qint64 lamport, int limit) {
    const auto highest = database().integer("SELECT lamport FROM messages WHERE held = 0 AND conversation = ?"
                                            " AND lamport > ? ORDER BY lamport LIMIT 1 OFFSET ?",
                                            conversation, lamport, limit - 1);
    return readAll(database().query(
        SOTTO_SELECT_MESSAGES "WHERE held = 0 AND conversation = ? AND lamport > ? AND lamport <= ?",
        conversation, lamport, highest.value_or(std::numeric_limits<qint64>::max())));
}

bool MessageStore::scan(const MessageScan& way, const std::function<bool(const MessageGlimpse&)>& visit) {
    for (sql::Rows rows = rowsOfScan(database(), way); rows.next();) {
        MessageGlimpse glimpse{rows.integer(0), rows.fixed<Tag>(1), rows.integer(2), rows.integer(3),
                               rows.integer(4) != 0};
        const SecretBytes content = vault().open(messageCell(glimpse), rows.blob(5));
        glimpse.json = jsonOfContent(content.view());
        if (!visit(glimpse))
            return false;
    }
    return true;
}

qint64 MessageStore::lastRow() {
    return database().integer("SELECT max(id) FROM messages").value_or(0);
}

int MessageStore::unreadCount(qint64 conversation) {
    return static_cast<int>(
        database()
            .integer("SELECT count(*) FROM messages WHERE unread = 1 AND conversation = ?", conversation)
            .value_or(0));
}

std::optional<qint64> MessageStore::firstUnread(qint64 conversation) {
    return database().integer(
        "SELECT lamport FROM messages WHERE unread = 1 AND conversation = ? ORDER BY lamport LIMIT 1",
        conversation);
}

StoredMessages MessageStore::unread(qint64 conversation, qint64 upToLamport, int limit) {
    return readAll(database().query(SOTTO_SELECT_MESSAGES
                                    "WHERE unread = 1 AND conversation = ? AND lamport <= ? LIMIT ?",
                                    conversation, upToLamport, limit));
}

StoredMessages MessageStore::unreported(int limit) {
    return readAll(database().query(SOTTO_SELECT_MESSAGES "WHERE unreported = 1 ORDER BY id LIMIT ?", limit));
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

StoredMessages MessageStore::release(Holder holder) {
    StoredMessages released =
        readAll(database().query(SOTTO_SELECT_MESSAGES "WHERE held != 0 AND held = ? ORDER BY id", holder));
    database().execute(
        "UPDATE messages SET held = 0, unread = 1, unreported = 1 WHERE held != 0 AND held = ?", holder);
    for (StoredMessage& message : released) {
        message.heldFor = 0;
        message.unread = true;
    }
    return released;
}

void MessageStore::dropHeld(Holder holder) {
    database().execute("DELETE FROM messages WHERE held != 0 AND held = ?", holder);
}

} // namespace sotto::store
