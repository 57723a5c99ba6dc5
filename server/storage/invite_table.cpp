#include "server/storage/invite_table.h"

namespace sotto::server {
namespace {

Invite inviteOf(const sql::Rows& rows) {
    return {rows.integer(0), rows.integer(1), WallTime(rows.integer(2))};
}

} // namespace

void InviteTable::add(const crypto::Digest& tokenHash, qint64 uses, WallTime expires) {
    m_database.execute("INSERT INTO invites (token_hash, uses_left, expires_at) VALUES (?, ?, ?)", tokenHash,
                       uses, expires.count());
}

std::optional<Invite> InviteTable::find(const crypto::Digest& tokenHash) {
    auto rows =
        m_database.query("SELECT id, uses_left, expires_at FROM invites WHERE token_hash = ?", tokenHash);
    return rows.next() ? std::optional(inviteOf(rows)) : std::nullopt;
}

std::vector<Invite> InviteTable::usable(WallTime now) {
    std::vector<Invite> found;
    auto rows = m_database.query(
        "SELECT id, uses_left, expires_at FROM invites WHERE uses_left > 0 AND expires_at > ? ORDER BY id",
        now.count());
    while (rows.next())
        found.push_back(inviteOf(rows));
    return found;
}

void InviteTable::useOnce(qint64 id) {
    m_database.execute("UPDATE invites SET uses_left = uses_left - 1 WHERE id = ?", id);
}

bool InviteTable::revoke(qint64 id) {
    return m_database.execute("DELETE FROM invites WHERE id = ?", id) > 0;
}

void InviteTable::forgetExpiredBefore(WallTime cutoff) {
    m_database.execute("DELETE FROM invites WHERE expires_at < ?", cutoff.count());
}

} // namespace sotto::server
