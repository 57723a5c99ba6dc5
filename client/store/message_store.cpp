#include "client/store/message_store.h"

#include <limits>

// The columns that readAll() takes.
#define SOTTO_SELECT_MESSAGES "SELECT id, tag, conversation, lamport, progress, unread, sealed FROM messages "

namespace sotto::store {
namespace {

Cell messageCell(const StoredMessage& message) {
    return {"messages.sealed",
            Writer().raw(message.tag).u64(message.conversation).u64(message.lamport).take()};
}

} // namespace

StoredMessages MessageStore::readAll(sql::Rows rows) {
    StoredMessages messages;
    while (rows.next()) {
        StoredMessage message{rows.integer(0),
                              rows.fixed<Tag>(1),
                              rows.integer(2),
                              rows.integer(3),
                              static_cast<Progress>(rows.integer(4)),
                              rows.integer(5) != 0};
        const SecretBytes record = vault().open(messageCell(message), rows.blob(6));
        Reader reader(record.view());
        message.origin = static_cast<Origin>(reader.u8());
        message.author = reader.fixed<protocol::AccountId>();
        message.authorName = reader.text();
        message.storedAt = WallTime(reader.u64());
        message.json = reader.bytes().toByteArray();
        requireSound(reader.ok());
        messages.push_back(std::move(message));
    }
    return messages;
}

Tag MessageStore::tagOf(const protocol::AccountId& author, ByteView id) const {
    return vault().tag("message", Writer().raw(author).raw(id).take());
}

bool MessageStore::contains(const Tag& tag) {
    return database().integer("SELECT 1 FROM messages WHERE tag = ?", tag) == 1;
}

void MessageStore::add(StoredMessage& message, PeerId heldFor) {
    SecretWriter writer(message.json.size() + 128);
    writer.u8(static_cast<std::uint8_t>(message.origin)).raw(message.author).text(message.authorName);
    writer.u64(message.storedAt.count()).bytes(message.json);
    message.row = database().insert(
        "INSERT INTO messages (tag, conversation, lamport, progress, unread, unreported, held, sealed)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        message.tag, message.conversation, message.lamport, message.progress, message.unread, message.unread,
        heldFor, vault().seal(messageCell(message), writer.take().view()));
}

StoredMessage MessageStore::get(qint64 row) {
    StoredMessages found = readAll(database().query(SOTTO_SELECT_MESSAGES "WHERE id = ?", row));
    requireSound(!found.empty());
    return std::move(found.front());
}

bool MessageStore::raiseProgress(qint64 row, Progress progress) {
    return database().execute("UPDATE messages SET progress = ? WHERE id = ? AND progress < ?", progress, row,
                              progress) > 0;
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

bool MessageStore::markRead(qint64 conversation, qint64 upToLamport) {
    return database().execute(
               "UPDATE messages SET unread = 0 WHERE unread = 1 AND conversation = ? AND lamport <= ?",
               conversation, upToLamport) > 0;
}

StoredMessages MessageStore::unreported(int limit) {
    return readAll(database().query(SOTTO_SELECT_MESSAGES "WHERE unreported = 1 ORDER BY id LIMIT ?", limit));
}

void MessageStore::markReported(qint64 row) {
    database().execute("UPDATE messages SET unreported = 0 WHERE id = ?", row);
}

qint64 MessageStore::heldCount(PeerId peer) {
    return database().integer("SELECT count(*) FROM messages WHERE held != 0 AND held = ?", peer).value_or(0);
}

StoredMessages MessageStore::release(PeerId peer) {
    StoredMessages released =
        readAll(database().query(SOTTO_SELECT_MESSAGES "WHERE held != 0 AND held = ? ORDER BY id", peer));
    database().execute(
        "UPDATE messages SET held = 0, unread = 1, unreported = 1 WHERE held != 0 AND held = ?", peer);
    for (StoredMessage& message : released)
        message.unread = true;
    return released;
}

void MessageStore::dropHeld(PeerId peer) {
    database().execute("DELETE FROM messages WHERE held != 0 AND held = ?", peer);
}

} // namespace sotto::store
