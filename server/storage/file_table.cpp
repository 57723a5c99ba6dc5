#include "server/storage/file_table.h"

namespace sotto::server {
namespace {

std::vector<protocol::FileId> fileIdsIn(sql::Rows&& rows) {
    std::vector<protocol::FileId> ids;
    while (rows.next())
        ids.push_back(rows.fixed<protocol::FileId>(0));
    return ids;
}

FileAmount fileAmountIn(sql::Rows&& rows) {
    return rows.next() ? FileAmount{rows.integer(0), rows.integer(1)} : FileAmount{};
}

} // namespace

std::optional<FileRecord> FileTable::find(const protocol::FileId& id) {
    auto rows = m_database.query("SELECT owner, size, chunks FROM files WHERE id = ?", id);
    if (!rows.next())
        return std::nullopt;
    return FileRecord{{id, rows.integer(0), {rows.integer(1)}}, rows.integer(2)};
}

FileAmount FileTable::heldBy(AccountNumber owner) {
    return fileAmountIn(m_database.query("SELECT count(*), sum(size) FROM files WHERE owner = ?", owner));
}

FileAmount FileTable::total() {
    return fileAmountIn(m_database.query("SELECT count(*), sum(size) FROM files"));
}

std::vector<protocol::FileId> FileTable::all() {
    return fileIdsIn(m_database.query("SELECT id FROM files"));
}

std::vector<protocol::FileId> FileTable::complete() {
    return fileIdsIn(m_database.query("SELECT id FROM files WHERE complete = 1"));
}

std::vector<ListedFile> FileTable::list(AccountNumber owner, const std::optional<protocol::FileId>& after,
                                        qint64 most) {
    std::vector<ListedFile> files;
    for (auto rows = m_database.query("SELECT id, size, complete, touched_at FROM files WHERE owner = ? AND "
                                      "id > ? ORDER BY id LIMIT ?",
                                      owner, after ? after->toByteArray() : QByteArray(), most);
         rows.next();) {
        files.push_back({rows.fixed<protocol::FileId>(0), rows.integer(1), rows.integer(2) != 0,
                         WallTime(rows.integer(3))});
    }
    return files;
}

std::vector<KeptFiles> FileTable::keptOfRemovedAccounts() {
    std::vector<KeptFiles> kept;
    for (auto rows = m_database.query("SELECT owner, count(*), sum(size), max(touched_at) FROM files f "
                                      "WHERE NOT EXISTS (SELECT 1 FROM accounts a WHERE a.id = f.owner) "
                                      "GROUP BY owner ORDER BY owner");
         rows.next();)
        kept.push_back({rows.integer(0), {rows.integer(1), rows.integer(2)}, WallTime(rows.integer(3))});
    return kept;
}

std::vector<protocol::FileId> FileTable::keptOf(AccountNumber owner) {
    return fileIdsIn(m_database.query("SELECT id FROM files f WHERE owner = ? AND NOT EXISTS (SELECT 1 FROM "
                                      "accounts a WHERE a.id = f.owner)",
                                      owner));
}

std::vector<protocol::FileId> FileTable::dueForDeletion(WallTime completeCutoff, WallTime unfinishedCutoff) {
    return fileIdsIn(m_database.query(
        "SELECT f.id FROM files f LEFT JOIN accounts a ON a.id = f.owner "
        "WHERE (complete = 0 AND (a.id IS NULL OR touched_at < ?)) OR (complete = 1 AND touched_at < ?) "
        "OR (complete = 1 AND held = 1 AND NOT EXISTS (SELECT 1 FROM file_readers r WHERE r.file = f.id "
        "  AND released = 0 AND NOT EXISTS (SELECT 1 FROM removed_accounts x WHERE x.account = r.account)))",
        unfinishedCutoff.count(), completeCutoff.count()));
}

void FileTable::hold(const protocol::FileId& id, AccountNumber owner,
                     std::span<const protocol::AccountId> readers) {
    if (m_database.execute("UPDATE files SET held = 1 WHERE id = ? AND owner = ? AND held = 0", id, owner) ==
        0)
        return;
    for (const protocol::AccountId& reader : readers) {
        m_database.execute(
            "INSERT INTO file_readers (file, account, released) VALUES (?, ?, 0) ON CONFLICT DO NOTHING", id,
            reader);
    }
}

void FileTable::release(const protocol::FileId& id, const protocol::AccountId& reader) {
    m_database.execute("INSERT INTO file_readers (file, account, released) SELECT id, ?, 1 FROM files "
                       "WHERE id = ? ON CONFLICT (file, account) DO UPDATE SET released = 1",
                       reader, id);
}

bool FileTable::isReleased(const protocol::FileId& id) {
    return m_database
        .integer("SELECT 1 FROM files f WHERE id = ? AND complete = 1 AND held = 1 AND NOT EXISTS "
                 "(SELECT 1 FROM file_readers r WHERE r.file = f.id AND released = 0 "
                 "AND NOT EXISTS (SELECT 1 FROM removed_accounts x WHERE x.account = r.account))",
                 id)
        .has_value();
}

void FileTable::save(const FileRecord& record, WallTime now) {
    m_database.execute(
        "INSERT INTO files (id, owner, size, chunks, complete, touched_at) VALUES (?, ?, ?, ?, ?, ?) "
        "ON CONFLICT (id) DO UPDATE SET chunks = excluded.chunks, complete = excluded.complete, "
        "touched_at = excluded.touched_at",
        record.id, record.owner, record.layout.size, record.chunks, record.isComplete(), now.count());
}

void FileTable::forgetChunksFrom(const protocol::FileId& id, qint64 first) {
    m_database.execute("UPDATE files SET chunks = ?, complete = 0 WHERE id = ?", first, id);
}

void FileTable::erase(const protocol::FileId& id) {
    m_database.execute("DELETE FROM files WHERE id = ?", id);
}

} // namespace sotto::server
