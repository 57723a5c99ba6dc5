#include "client/store/tables/search_store.h"

#include "client/store/tables/cells.h"

namespace sotto::store {

bool SearchStore::has(qint64 segment) {
    return database()
        .integer("SELECT 1 FROM search_blocks WHERE id = ?", segment * BlocksInSegment)
        .has_value();
}

std::optional<SecretBytes> SearchStore::block(qint64 segment, qint64 number) {
    const qint64 id = (segment * BlocksInSegment) + number;
    sql::Rows rows = database().query("SELECT sealed FROM search_blocks WHERE id = ?", id);
    return rows.next() ? vault().tryOpen(cell::searchBlock(id), rows.blob(0)) : std::nullopt;
}

void SearchStore::save(qint64 segment, qint64 number, ByteView content) {
    const qint64 id = (segment * BlocksInSegment) + number;
    database().execute("REPLACE INTO search_blocks VALUES (?, ?)", id,
                       vault().seal(cell::searchBlock(id), content));
}

void SearchStore::remove(qint64 segment) {
    database().execute("DELETE FROM search_blocks WHERE id >= ? AND id < ?", segment * BlocksInSegment,
                       (segment + 1) * BlocksInSegment);
}

void SearchStore::clear() {
    database().execute("DELETE FROM search_blocks");
}

} // namespace sotto::store
