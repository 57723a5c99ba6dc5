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

std::vector<protocol::FileId> FileTable::dueForDeletion(WallTime completeCutoff, WallTime unfinishedCutoff) {
    return fileIdsIn(m_database.query("SELECT f.id FROM files f LEFT JOIN accounts a ON a.id = f.owner "
                                      "WHERE a.id IS NULL OR (complete = 1 AND touched_at < ?) "
                                      "OR (complete = 0 AND touched_at < ?)",
                                      completeCutoff.count(), unfinishedCutoff.count()));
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
