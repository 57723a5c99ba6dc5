#include "client/store/conversation_store.h"

namespace sotto::store {
namespace {

Cell conversationCell(const Tag& tag) {
    return {"conversations.sealed", tag.toByteArray()};
}

} // namespace

Tag ConversationStore::tagOf(const QString& name) const {
    return vault().tag("conversation", name.toUtf8());
}

QByteArray ConversationStore::seal(const QString& name, const QString& draft) {
    return vault().seal(conversationCell(tagOf(name)), Writer().text(name).text(draft).take());
}

Conversation ConversationStore::read(const sql::Rows& rows) {
    const SecretBytes record = vault().open(conversationCell(rows.fixed<Tag>(1)), rows.blob(2));
    Reader reader(record.view());
    Conversation conversation{rows.integer(0), reader.text(), reader.text(), rows.integer(3),
                              rows.integer(4)};
    requireSound(reader.ok());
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
                       tagOf(name), seal(name, {}));
    return soundValue(find(name));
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

void ConversationStore::setDraft(const Conversation& conversation, const QString& draft) {
    database().execute("UPDATE conversations SET sealed = ? WHERE id = ?", seal(conversation.name, draft),
                       conversation.id);
}

} // namespace sotto::store
