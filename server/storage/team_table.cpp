#include "server/storage/team_table.h"

#include "server/storage/log_table.h"

namespace sotto::server {
namespace {

using protocol::TeamRole;

protocol::TeamMembership membershipIn(const sql::Rows& rows) {
    return {rows.fixed<protocol::AccountId>(0), rows.text(1), static_cast<TeamRole>(rows.integer(2)),
            rows.fixed<protocol::AccountId>(3), WallTime(rows.integer(4))};
}

} // namespace

std::optional<protocol::TeamId> TeamTable::id() {
    auto rows = m_database.query("SELECT id FROM team_records WHERE place = 1");
    return rows.next() ? std::optional(rows.fixed<protocol::TeamId>(0)) : std::nullopt;
}

bool TeamTable::holds(const protocol::TeamRecordId& record) {
    return m_database.integer("SELECT 1 FROM team_records WHERE id = ?", record).has_value();
}

protocol::TeamMembership TeamTable::membership(const protocol::AccountId& account) {
    auto rows = m_database.query("SELECT account, name, role, nominee, due FROM team_roles WHERE account = ?",
                                 account);
    return rows.next() ? membershipIn(rows) : protocol::TeamMembership{account};
}

std::vector<protocol::TeamMembership> TeamTable::admins() {
    std::vector<protocol::TeamMembership> found;
    for (auto rows = m_database.query(
             "SELECT account, name, role, nominee, due FROM team_roles WHERE role >= ?", TeamRole::Admin);
         rows.next();)
        found.push_back(membershipIn(rows));
    return found;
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

std::optional<crypto::Digest> TeamTable::digestAt(qint64 place) {
    auto rows = m_database.query("SELECT digest FROM team_records WHERE place = ?", place);
    return rows.next() ? std::optional(rows.fixed<crypto::Digest>(0)) : std::nullopt;
}

QByteArrayList TeamTable::after(qint64 place, qsizetype bytes) {
    QByteArrayList records;
    auto rows =
        m_database.query("SELECT record FROM team_records WHERE place > ? ORDER BY place LIMIT 256", place);
    for (; bytes > 0 && rows.next(); bytes -= records.back().size())
        records.append(rows.blob(0));
    return records;
}

void TeamTable::keep(const crypto::Provider& crypto, const protocol::TeamRecord& record) {
    LogTable log(m_database, crypto);
    log.addTeamRecord(record.encoded);
    const protocol::LogHead head = log.head();
    m_database.execute("INSERT INTO team_records (place, id, digest, record) VALUES (?, ?, ?, ?)",
                       head.teamSize, record.id, head.team, record.encoded);
}

std::optional<protocol::AccountId> TeamTable::colleagueNamed(const QString& name) {
    auto rows = m_database.query("SELECT account FROM team_roles WHERE name = ? AND role >= ?", name,
                                 TeamRole::Colleague);
    return rows.next() ? std::optional(rows.fixed<protocol::AccountId>(0)) : std::nullopt;
}

void TeamTable::setDue(const protocol::AccountId& admin, WallTime due) {
    m_database.execute("UPDATE team_roles SET due = ? WHERE account = ?", due.count(), admin);
}

void TeamTable::setMembership(const protocol::TeamMembership& membership) {
    const protocol::AccountId& account = membership.account;
    m_database.execute("INSERT INTO team_roles (account, role, name, nominee, due) VALUES (?, ?, ?, ?, ?) ON "
                       "CONFLICT (account) DO UPDATE SET role = excluded.role, name = excluded.name, nominee "
                       "= excluded.nominee, due = excluded.due",
                       account, membership.role, membership.name, membership.nominee, membership.due.count());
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
