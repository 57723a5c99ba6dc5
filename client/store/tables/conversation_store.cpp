#include "client/store/tables/conversation_store.h"

#include "client/store/tables/cells.h"

namespace sotto::store {

Tag ConversationStore::tagOf(const QString& name) const {
    return vault().nameTag("conversation", name.toUtf8());
}

QByteArray Conversation::encode() const {
    return Writer()
        .text(name)
        .text(draft)
        .u64(timer.count())
        .u64(timerSetAt)
        .flag(mentionsOnly)
        .flag(pinned)
        .flag(archived)
        .u64(mutedUntil.count())
        .flag(markedUnread)
        .flag(following)
        .u64(optionsRevision)
        .u64(clearedLamport)
        .u64(clearedAt.count())
        .take();
}

std::optional<Conversation> Conversation::decode(ByteView record) {
    Reader reader(record);
    Conversation conversation{0,
                              reader.text(),
                              reader.text(),
                              std::chrono::seconds(reader.u64()),
                              static_cast<qint64>(reader.u64()),
                              reader.flag(),
                              reader.flag(),
                              reader.flag()};
    // One of 0.1 ends here.
    if (reader.remaining() > 0) {
        conversation.mutedUntil = WallTime(reader.u64());
        conversation.markedUnread = reader.flag();
        conversation.following = reader.flag();
        conversation.optionsRevision = static_cast<qint64>(reader.u64());
        conversation.clearedLamport = static_cast<qint64>(reader.u64());
        conversation.clearedAt = WallTime(reader.u64());
    }
    return reader.ok() ? std::optional(std::move(conversation)) : std::nullopt;
}

QByteArray ConversationStore::seal(const Conversation& conversation) {
    return vault().seal(cell::conversation(tagOf(conversation.name)), conversation.encode());
}

Conversation ConversationStore::read(const sql::Rows& rows) {
    Conversation conversation = soundValue(
        Conversation::decode(vault().open(cell::conversation(rows.fixed<Tag>(1)), rows.blob(2)).view()));
    conversation.id = rows.integer(0);
    conversation.lamport = rows.integer(3);
    conversation.activity = rows.integer(4);
    return conversation;
}

Conversation ConversationStore::get(qint64 id) {
    sql::Rows rows =
        database().query("SELECT id, tag, sealed, lamport, activity FROM conversations WHERE id = ?", id);
    requireSound(rows.next());
    return read(rows);
}

std::optional<Conversation> ConversationStore::find(const QString& name) {
    sql::Rows rows = database().query(
        "SELECT id, tag, sealed, lamport, activity FROM conversations WHERE tag = ?", tagOf(name));
    return rows.next() ? std::optional(read(rows)) : std::nullopt;
}

Conversation ConversationStore::findOrAdd(const QString& name) {
    if (auto known = find(name))
        return std::move(*known);
    database().execute("INSERT INTO conversations (tag, lamport, activity, sealed) VALUES (?, 0, 0, ?)",
                       tagOf(name), seal({0, name}));
    return soundValue(find(name));
}

void ConversationStore::restore(const Conversation& conversation) {
    database().execute(
        "INSERT INTO conversations (id, tag, lamport, activity, sealed) VALUES (?, ?, 0, 0, ?)",
        conversation.id, tagOf(conversation.name), seal(conversation));
}

std::vector<Conversation> ConversationStore::all() {
    sql::Rows rows = database().query(
        "SELECT id, tag, sealed, lamport, activity FROM conversations ORDER BY activity DESC");
    std::vector<Conversation> conversations;
    while (rows.next())
        conversations.push_back(read(rows));
    return conversations;
}

void ConversationStore::advance(qint64 id, qint64 lamport, qint64 activity) {
    database().execute(
        "UPDATE conversations SET lamport = max(lamport, ?), activity = max(activity, ?) WHERE id = ?",
        lamport, activity, id);
}

void ConversationStore::retire(qint64 id) {
    database().execute("UPDATE conversations SET activity = 0 WHERE id = ?", id);
}

qint64 ConversationStore::lamportOf(qint64 id) {
    return soundValue(database().integer("SELECT lamport FROM conversations WHERE id = ?", id));
}

void ConversationStore::rewrite(const Conversation& conversation) {
    database().execute("UPDATE conversations SET tag = ?, sealed = ? WHERE id = ?", tagOf(conversation.name),
                       seal(conversation), conversation.id);
}

void ConversationStore::update(const Conversation& conversation) {
    database().execute("UPDATE conversations SET sealed = ? WHERE id = ?", seal(conversation),
                       conversation.id);
}

} // namespace sotto::store
