#include "server/storage/link_table.h"

namespace sotto::server {

using protocol::LinkSlotId;

std::optional<AccountNumber> LinkTable::owner(const LinkSlotId& slot, WallTime now) {
    return m_database.integer("SELECT account FROM link_slots WHERE id = ? AND expires_at > ?", slot,
                              now.count());
}

std::optional<QByteArray> LinkTable::note(const LinkSlotId& slot, int step) {
    auto rows = m_database.query("SELECT note FROM link_notes WHERE slot = ? AND step = ?", slot, step);
    return rows.next() ? std::optional(rows.blob(0)) : std::nullopt;
}

void LinkTable::open(const LinkSlotId& slot, AccountNumber owner, WallTime now) {
    m_database.execute("DELETE FROM link_slots WHERE account = ? OR id = ?", owner, slot);
    m_database.execute("INSERT INTO link_slots (id, account, expires_at) VALUES (?, ?, ?)", slot, owner,
                       (now + protocol::LinkSlotLifetime).count());
}

void LinkTable::put(const LinkSlotId& slot, int step, const QByteArray& note, WallTime now) {
    m_database.execute("INSERT INTO link_notes (slot, step, note) VALUES (?, ?, ?)", slot, step, note);
    m_database.execute("UPDATE link_slots SET expires_at = ? WHERE id = ?",
                       (now + protocol::LinkSlotLifetime).count(), slot);
}

void LinkTable::close(const LinkSlotId& slot) {
    m_database.execute("DELETE FROM link_slots WHERE id = ?", slot);
}

void LinkTable::expire(WallTime now) {
    m_database.execute("DELETE FROM link_slots WHERE expires_at <= ?", now.count());
}

} // namespace sotto::server
