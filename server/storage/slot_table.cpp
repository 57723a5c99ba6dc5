#include "server/storage/slot_table.h"

namespace sotto::server {

std::optional<crypto::Digest> SlotTable::find(const crypto::Digest& slot) {
    auto rows = m_database.query("SELECT value FROM slots WHERE id = ?", slot);
    return rows.next() ? crypto::Digest::from(rows.blob(0)) : std::nullopt;
}

qint64 SlotTable::countFilledBy(const protocol::AccountId& account) {
    return m_database.integer("SELECT count(*) FROM slots WHERE filler = ?", account).value_or(0);
}

void SlotTable::fill(const crypto::Digest& slot, const crypto::Digest& value,
                     const protocol::AccountId& filler) {
    m_database.execute("INSERT INTO slots (id, value, filler) VALUES (?, ?, ?)", slot, value, filler);
}

} // namespace sotto::server
