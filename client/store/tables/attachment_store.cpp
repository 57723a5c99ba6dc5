#include "client/store/tables/attachment_store.h"

#include "client/store/tables/cells.h"

namespace sotto::store {
namespace {

void writeAccounts(Writer& writer, const std::vector<protocol::AccountId>& accounts) {
    writer.count(accounts.size());
    for (const protocol::AccountId& account : accounts)
        writer.raw(account);
}

std::vector<protocol::AccountId> readAccounts(Reader& reader) {
    std::vector<protocol::AccountId> accounts;
    for (qsizetype left = reader.count(reader.remaining()); left > 0; --left)
        accounts.push_back(reader.fixed<protocol::AccountId>());
    return accounts;
}

} // namespace

Tag AttachmentStore::tagOf(const protocol::FileId& file) const {
    return vault().tag("file", file.view());
}

void AttachmentStore::save(const StoredAttachment& attachment) {
    Writer writer;
    writer.raw(attachment.file).u64(attachment.size).flag(attachment.sharesId).flag(attachment.own);
    writer.flag(attachment.disappears).u8(static_cast<std::uint8_t>(attachment.state));
    writer.u64(attachment.due.count()).count(attachment.misses).flag(attachment.gone).flag(attachment.freed);
    writeAccounts(writer, attachment.readers);
    database().execute("REPLACE INTO attachments (message, tag, sealed) VALUES (?, ?, ?)", attachment.message,
                       tagOf(attachment.file),
                       vault().seal(cell::attachment(attachment.message), writer.take()));
}

StoredAttachments AttachmentStore::readAll(sql::Rows rows) {
    StoredAttachments attachments;
    while (rows.next()) {
        const auto record = vault().tryOpen(cell::attachment(rows.integer(0)), rows.blob(1));
        if (!record)
            continue;
        Reader reader(record->view());
        attachments.push_back({rows.integer(0), reader.fixed<protocol::FileId>(),
                               static_cast<qint64>(reader.u64()), reader.flag(), reader.flag(), reader.flag(),
                               static_cast<CopyState>(reader.u8()), WallTime(reader.u64()),
                               static_cast<int>(reader.u32()), reader.flag(), reader.flag(),
                               readAccounts(reader)});
    }
    return attachments;
}

void AttachmentStore::remove(qint64 message) {
    database().execute("DELETE FROM attachments WHERE message = ?", message);
}

std::optional<StoredAttachment> AttachmentStore::find(qint64 message) {
    return firstOf(
        readAll(database().query("SELECT message, sealed FROM attachments WHERE message = ?", message)));
}

StoredAttachments AttachmentStore::withFile(const protocol::FileId& file) {
    return readAll(database().query("SELECT message, sealed FROM attachments WHERE tag = ? ORDER BY message",
                                    tagOf(file)));
}

bool AttachmentStore::isIdTaken(const protocol::FileId& file, qint64 message) {
    return std::ranges::any_of(withFile(file), [message](const StoredAttachment& other) {
        return other.message != message && !other.sharesId;
    });
}

std::vector<qint64> AttachmentStore::rowsAfter(qint64 message, int limit) {
    std::vector<qint64> found;
    sql::Rows rows = database().query(
        "SELECT message FROM attachments WHERE message > ? ORDER BY message LIMIT ?", message, limit);
    while (rows.next())
        found.push_back(rows.integer(0));
    return found;
}

StoredAttachments AttachmentStore::orphans() {
    return readAll(database().query("SELECT message, sealed FROM attachments"
                                    " WHERE NOT EXISTS (SELECT 1 FROM messages WHERE id = message)"));
}

void AttachmentStore::addChore(const FileChore& chore) {
    Writer writer;
    writeAccounts(writer.raw(chore.file), chore.accounts);
    database().execute("INSERT INTO file_chores (kind, answered, sealed) VALUES (?, 0, ?)", chore.kind,
                       vault().seal(cell::fileChore(static_cast<qint64>(chore.kind)), writer.take()));
}

std::vector<FileChore> AttachmentStore::readChores(sql::Rows rows) {
    std::vector<FileChore> chores;
    while (rows.next()) {
        const auto kind = static_cast<FileChore::Kind>(rows.integer(1));
        if (const auto record = vault().tryOpen(cell::fileChore(rows.integer(1)), rows.blob(2))) {
            Reader reader(record->view());
            chores.push_back({kind, reader.fixed<protocol::FileId>(), readAccounts(reader), rows.integer(0)});
        }
    }
    return chores;
}

std::vector<FileChore> AttachmentStore::choresOf(FileChore::Kind kind) {
    return readChores(database().query("SELECT id, kind, sealed FROM file_chores WHERE kind = ?", kind));
}

std::vector<FileChore> AttachmentStore::requestsAfter(qint64 id, int limit) {
    return readChores(
        database().query("SELECT id, kind, sealed FROM file_chores WHERE id > ? AND kind IN (1, 2, 3) "
                         "AND answered = 0 ORDER BY id LIMIT ?",
                         id, limit));
}

void AttachmentStore::removeChore(qint64 id) {
    database().execute("DELETE FROM file_chores WHERE id = ?", id);
}

void AttachmentStore::markAnswered(qint64 id, Day today) {
    database().execute("UPDATE file_chores SET answered = ? WHERE id = ?", today, id);
}

void AttachmentStore::removeAnsweredBefore(Day day) {
    database().execute("DELETE FROM file_chores WHERE answered != 0 AND answered < ?", day);
}

void AttachmentStore::markAllUnanswered() {
    database().execute("UPDATE file_chores SET answered = 0");
}

} // namespace sotto::store
