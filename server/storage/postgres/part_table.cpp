#include "server/storage/postgres/part_table.h"

namespace sotto::server {
namespace {

template <typename Id>
std::vector<Id> idsIn(sql::Rows&& rows) {
    std::vector<Id> ids;
    while (rows.next())
        ids.push_back(rows.fixed<Id>(0));
    return ids;
}

QString byteaArrayOf(std::span<const PartId> parts) {
    QStringList items;
    for (const PartId& part : parts)
        items.append(uR"("\\x%1")"_s.arg(part.toHex()));
    return u'{' + items.join(u',') + u'}';
}

} // namespace

std::optional<BucketFolderId> PartTable::folder() {
    auto rows = m_database.query("SELECT id FROM bucket_folder");
    return rows.next() ? std::optional(rows.fixed<BucketFolderId>(0)) : std::nullopt;
}

void PartTable::setFolder(const BucketFolderId& id) {
    m_database.execute("INSERT INTO bucket_folder VALUES (?)", id);
    if (auto closed =
            m_database.runAlone(u"ALTER TABLE chunks ADD CONSTRAINT kept_in_s3 CHECK (false) NOT VALID"_s);
        !closed)
        throw sql::Failure(closed.error());
}

std::optional<protocol::FileId> PartTable::fileToMove() {
    auto rows = m_database.query("SELECT file FROM chunks ORDER BY file LIMIT 1");
    return rows.next() ? std::optional(rows.fixed<protocol::FileId>(0)) : std::nullopt;
}

void PartTable::forgetMoved(const protocol::FileId& file) {
    m_database.expectAnswer(sql::Database::Work::Bulk);
    m_database.execute("DELETE FROM chunks WHERE file = ?", file);
}

void PartTable::finishMove() {
    if (auto emptied = m_database.runAlone(u"TRUNCATE chunks"_s); !emptied)
        throw sql::Failure(emptied.error());
}

bool PartTable::announce(const FileClaim& file, const Part& part) {
    return m_database.execute(
               "INSERT INTO parts (id, file, first, past) SELECT ?::bytea, id, ?::bigint, ?::bigint "
               "FROM files WHERE id = ? AND owner = ? AND size = ?",
               part.id, part.first, part.end, file.id, file.owner, file.layout.size) == 1;
}

bool PartTable::adopt(std::span<const PartId> parts) {
    const QString ids = byteaArrayOf(parts);
    const auto waiting = idsIn<PartId>(m_database.query(
        "SELECT id FROM parts WHERE id = ANY (?::bytea[]) AND NOT condemned ORDER BY id FOR UPDATE", ids));
    if (waiting.size() != parts.size())
        return false;
    m_database.execute("UPDATE parts SET adopted = true WHERE id = ANY (?::bytea[])", ids);
    return true;
}

std::vector<Part> PartTable::from(const protocol::FileId& file, qint64 index) {
    std::vector<Part> parts;
    for (auto rows = m_database.query("SELECT id, first, past FROM parts WHERE file = ? AND past > ? "
                                      "AND adopted AND NOT condemned ORDER BY past LIMIT 2",
                                      file, index);
         rows.next();)
        parts.push_back({rows.fixed<PartId>(0), rows.integer(1), rows.integer(2)});
    return parts;
}

qint64 PartTable::adoptedChunks(const protocol::FileId& file) {
    return m_database
        .integer(
            "SELECT past FROM parts WHERE file = ? AND adopted AND NOT condemned ORDER BY past DESC LIMIT 1",
            file)
        .value_or(0);
}

std::vector<PartId> PartTable::sample(const PartId& from, qint64 most) {
    return idsIn<PartId>(m_database.query(
        "(SELECT id FROM parts WHERE id >= ? AND adopted AND NOT condemned ORDER BY id LIMIT ?) UNION ALL "
        "(SELECT id FROM parts WHERE id < ? AND adopted AND NOT condemned ORDER BY id LIMIT ?) LIMIT ?",
        from, most, from, most, most));
}

std::vector<PartId> PartTable::condemn(const protocol::FileId& file, Scope scope) {
    return idsIn<PartId>(m_database.query(
        "UPDATE parts SET condemned = true WHERE id = ANY (ARRAY (SELECT id FROM parts WHERE file = ? "
        "AND NOT condemned AND (NOT adopted OR ?::bigint = 1) ORDER BY id FOR UPDATE)) RETURNING id",
        file, scope == Scope::All));
}

std::vector<PartId> PartTable::condemned() {
    m_database.execute(
        "UPDATE parts SET condemned = true WHERE id = ANY (ARRAY (SELECT id FROM parts WHERE NOT adopted "
        "AND NOT condemned AND announced_at < now() - interval '1 day' FOR UPDATE SKIP LOCKED))");
    return idsIn<PartId>(m_database.query("SELECT id FROM parts WHERE condemned"));
}

void PartTable::forget(std::span<const PartId> parts) {
    m_database.execute(
        "DELETE FROM parts WHERE id = ANY (ARRAY (SELECT id FROM parts WHERE id = ANY (?::bytea[]) "
        "AND (adopted OR announced_at < now() - interval '30 minutes') FOR UPDATE SKIP LOCKED))",
        byteaArrayOf(parts));
}

std::vector<protocol::FileId> PartTable::filesWithoutRecord() {
    return idsIn<protocol::FileId>(
        m_database.query("SELECT DISTINCT file FROM parts p WHERE NOT condemned "
                         "AND NOT EXISTS (SELECT FROM files f WHERE f.id = p.file)"));
}

} // namespace sotto::server
