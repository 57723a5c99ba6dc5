#include "server/storage/team_table.h"

namespace sotto::server {

using protocol::TeamRole;

bool TeamTable::holds(const protocol::TeamRecordId& record) {
    return m_database.integer("SELECT 1 FROM team_records WHERE id = ?", record).has_value();
}

TeamRole TeamTable::roleOf(const protocol::AccountId& account) {
    return static_cast<TeamRole>(
        m_database.integer("SELECT role FROM team_roles WHERE account = ?", account).value_or(0));
}

std::optional<protocol::TeamInvite> TeamTable::invite(const protocol::InviteKey& key) {
    auto rows =
        m_database.query("SELECT inviter, name, expires_at, state FROM team_invites WHERE id = ?", key);
    if (!rows.next())
        return std::nullopt;
    return protocol::TeamInvite{rows.fixed<protocol::AccountId>(0), rows.text(1), WallTime(rows.integer(2)),
                                static_cast<protocol::TeamInvite::State>(rows.integer(3))};
}

qint64 TeamTable::size() {
    return m_database.integer("SELECT coalesce(max(place), 0) FROM team_records").value_or(0);
}

std::optional<protocol::TeamRecordId> TeamTable::idAt(qint64 place) {
    auto rows = m_database.query("SELECT id FROM team_records WHERE place = ?", place);
    return rows.next() ? std::optional(rows.fixed<protocol::TeamRecordId>(0)) : std::nullopt;
}

QByteArrayList TeamTable::after(qint64 place, qsizetype bytes) {
    QByteArrayList records;
    auto rows =
        m_database.query("SELECT record FROM team_records WHERE place > ? ORDER BY place LIMIT 256", place);
    for (; bytes > 0 && rows.next(); bytes -= records.back().size())
        records.append(rows.blob(0));
    return records;
}

void TeamTable::add(const protocol::TeamRecord& record) {
    keep(record);
    apply(record);
}

void TeamTable::keep(const protocol::TeamRecord& record) {
    m_database.execute("INSERT INTO team_records (place, id, record) VALUES (?, ?, ?)", size() + 1, record.id,
                       record.encoded);
}

bool TeamTable::hasColleagueNamed(const QString& name) {
    return !name.isEmpty() && m_database.integer("SELECT 1 FROM team_roles WHERE name = ? AND role >= ?",
                                                 name, static_cast<qint64>(TeamRole::Colleague));
}

void TeamTable::setRole(const protocol::AccountId& account, TeamRole role, const QString& name) {
    m_database.execute(
        "INSERT INTO team_roles (account, role, name) VALUES (?, ?, coalesce(?, '')) ON CONFLICT (account) "
        "DO UPDATE SET role = excluded.role, name = coalesce(nullif(excluded.name, ''), team_roles.name)",
        account, static_cast<qint64>(role), name);
    // The other nodes of a cluster learn of a changed row of accounts.
    m_database.execute("UPDATE accounts SET list_number = list_number WHERE account = ?", account);
}

void TeamTable::setInvite(const protocol::InviteKey& key, const protocol::TeamInvite& invite) {
    m_database.execute("INSERT INTO team_invites (id, inviter, name, expires_at, state) VALUES (?, ?, "
                       "coalesce(?, ''), ?, ?) "
                       "ON CONFLICT (id) DO UPDATE SET state = excluded.state",
                       key, invite.inviter, invite.name, invite.expires.count(),
                       static_cast<qint64>(invite.state));
}

void TeamTable::revokeInvitesOf(const protocol::AccountId& inviter) {
    using enum protocol::TeamInvite::State;
    m_database.execute("UPDATE team_invites SET state = ? WHERE inviter = ? AND state = ?",
                       static_cast<qint64>(Revoked), inviter, static_cast<qint64>(Open));
}

} // namespace sotto::server
