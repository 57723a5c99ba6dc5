#include "server/storage/room_table.h"

#define SOTTO_SELECT_ROOMS "SELECT id, owner, flags, last_place, last_change, lamport, stored_at FROM rooms "
// The columns that take() reads.
#define SOTTO_SELECT_ROOM_ENTRIES                                                                            \
    "SELECT place, stored_at, header, body, signature, signer, expires_at FROM room_entries "

namespace sotto::server {
namespace {

using protocol::AccountId;
using protocol::RoomId;

/// PostgreSQL sends all the rows of a query at once, and one may be as large as a page.
constexpr qint64 EntriesPerQuery = 32;

StoredRoom roomIn(const sql::Rows& row) {
    return {row.fixed<RoomId>(0),    row.fixed<AccountId>(1), static_cast<std::uint8_t>(row.integer(2)),
            row.integer(3),          row.integer(4),          row.integer(5),
            WallTime(row.integer(6))};
}

} // namespace

std::optional<StoredRoom> RoomTable::find(const RoomId& id) {
    auto rows = m_database.query(SOTTO_SELECT_ROOMS "WHERE id = ?", id);
    return rows.next() ? std::optional(roomIn(rows)) : std::nullopt;
}

void RoomTable::save(const StoredRoom& room) {
    m_database.execute(
        "INSERT INTO rooms (id, owner, flags, last_place, last_change, lamport, stored_at) VALUES (?, ?, ?, "
        "?, ?, ?, ?) "
        "ON CONFLICT (id) DO UPDATE SET owner = excluded.owner, flags = excluded.flags, last_place = "
        "excluded.last_place, "
        "last_change = excluded.last_change, lamport = excluded.lamport, stored_at = excluded.stored_at",
        room.id, room.owner, room.flags, room.last, room.lastChange, room.lamport, room.storedAt.count());
}

std::vector<StoredRoom> RoomTable::list(const AccountId& account, bool withOpen, const RoomId& after,
                                        qint64 most) {
    std::vector<StoredRoom> rooms;
    for (auto rows = m_database.query(
             SOTTO_SELECT_ROOMS "WHERE id > ? AND ((flags & ?) > 0 OR id IN "
                                "(SELECT room FROM room_members WHERE account = ?)) ORDER BY id LIMIT ?",
             after, withOpen ? int{protocol::OpenRoom} : 0, account, most);
         rows.next();)
        rooms.push_back(roomIn(rows));
    return rooms;
}

RoomSeat RoomTable::seat(const RoomId& room, const AccountId& account) {
    auto rows = m_database.query("SELECT role, until FROM room_members WHERE room = ? AND account = ?", room,
                                 account);
    return rows.next() ? RoomSeat{static_cast<RoomRole>(rows.integer(0)), rows.integer(1)} : RoomSeat();
}

qint64 RoomTable::memberCount(const RoomId& room) {
    return m_database.integer("SELECT count(*) FROM room_members WHERE room = ? AND role > 0", room)
        .value_or(0);
}

void RoomTable::admit(const RoomId& room, const AccountId& account, RoomRole role, qint64 since) {
    m_database.execute(
        "INSERT INTO room_members (room, account, role, since, until) VALUES (?, ?, ?, ?, 0) "
        "ON CONFLICT (room, account) DO UPDATE SET role = excluded.role, since = excluded.since, until = 0 "
        "WHERE room_members.role = 0",
        room, account, role, since);
}

void RoomTable::setSeat(const RoomId& room, const AccountId& account, const RoomSeat& seat) {
    m_database.execute(
        "UPDATE room_members SET role = ?, until = ? WHERE room = ? AND account = ? AND role > 0", seat.role,
        seat.until, room, account);
}

std::optional<AccountId> RoomTable::mostSenior(const RoomId& room) {
    auto rows = m_database.query(
        "SELECT account FROM room_members WHERE room = ? AND role > 0 ORDER BY role DESC, since LIMIT 1",
        room);
    return rows.next() ? std::optional(rows.fixed<AccountId>(0)) : std::nullopt;
}

QMultiHash<RoomId, AccountId> RoomTable::removedFellowsOf(const AccountId& account) {
    QMultiHash<RoomId, AccountId> found;
    for (auto rows = m_database.query(
             "SELECT theirs.room, theirs.account FROM removed_accounts gone CROSS JOIN room_members theirs "
             "CROSS JOIN room_members own WHERE theirs.account = gone.account AND theirs.role > 0 "
             "AND own.room = theirs.room AND own.account = ? AND own.role > 0 LIMIT 1000",
             account);
         rows.next();)
        found.insert(rows.fixed<RoomId>(0), rows.fixed<AccountId>(1));
    return found;
}

bool RoomTable::holds(const protocol::EntryId& id) {
    return m_database.integer("SELECT 1 FROM room_entries WHERE id = ?", id).has_value();
}

bool RoomTable::holdsChange(const RoomId& room, const protocol::EntryId& id) {
    auto rows = m_database.query("SELECT room, kind FROM room_entries WHERE id = ?", id);
    return rows.next() && rows.fixed<RoomId>(0) == room &&
           rows.integer(1) >= static_cast<int>(protocol::RoomEntry::Kind::Create);
}

bool RoomTable::holds(const RoomId& room, const crypto::Digest& subject, protocol::RoomEntry::Kind kind) {
    return m_database
        .integer("SELECT 1 FROM room_entries WHERE subject = ? AND kind = ? AND room = ? LIMIT 1", subject,
                 kind, room)
        .has_value();
}

void RoomTable::add(const protocol::RoomEntry& entry, const crypto::Digest& subject, WallTime expiresAt) {
    m_database.execute(
        "INSERT INTO room_entries (room, place, id, kind, author, signer, subject, stored_at, expires_at, "
        "header, signature, body) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        entry.room, entry.place, entry.id, entry.kind, entry.author.account, entry.signer, subject,
        entry.storedAt.count(), expiresAt.count(), entry.header, entry.signature, entry.body);
}

void RoomTable::mend(const protocol::RoomEntry& entry, const QByteArray& deviceList) {
    m_database.execute("UPDATE room_entries SET kind = ?, signer = ?, header = ?, signature = ? WHERE id = ?",
                       entry.kind, entry.signer, entry.header, entry.signature, entry.id);
    if (!entry.body.isEmpty())
        m_database.execute("UPDATE room_entries SET body = ? WHERE id = ?", entry.body, entry.id);
    m_database.execute("UPDATE room_signers SET device_list = ? WHERE hash = ?", deviceList, entry.signer);
}

bool RoomTable::refund(sql::Rows&& authorsAndBytes) {
    std::map<AccountId, qint64> freed;
    while (authorsAndBytes.next())
        freed[authorsAndBytes.fixed<AccountId>(0)] += authorsAndBytes.integer(1);
    for (const auto& [author, bytes] : freed)
        charge(author, -bytes);
    return !freed.empty();
}

bool RoomTable::eraseBodies(const crypto::Digest& subject) {
    return refund(m_database.query(
               "SELECT author, length(body) FROM room_entries WHERE subject = ? AND kind < 16", subject)) &&
           m_database.execute(
               "UPDATE room_entries SET body = ?, expires_at = 0 WHERE subject = ? AND kind < 16",
               QByteArray(), subject) > 0;
}

bool RoomTable::eraseExpired(WallTime now) {
    return refund(m_database.query(
               "SELECT author, length(body) FROM room_entries WHERE expires_at > 0 AND expires_at <= ?",
               now.count())) &&
           m_database.execute(
               "UPDATE room_entries SET body = ?, expires_at = 0 WHERE expires_at > 0 AND expires_at <= ?",
               QByteArray(), now.count()) > 0;
}

qint64 RoomTable::addSigner(const crypto::Digest& hash, const protocol::RoomPage::Signer& signer) {
    return signer.deviceList.size() *
           m_database.execute(
               "INSERT INTO room_signers (hash, name, device_list) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
               hash, signer.name, signer.deviceList);
}

QByteArray RoomTable::markAt(const RoomId& room, qint64 place) {
    auto rows =
        m_database.query("SELECT id, stored_at FROM room_entries WHERE room = ? AND place = ?", room, place);
    return rows.next()
               ? protocol::RoomEntry::markOf(rows.fixed<protocol::EntryId>(0), WallTime(rows.integer(1)))
               : QByteArray();
}

qsizetype RoomTable::take(const sql::Rows& row, WallTime now, protocol::RoomPage& page,
                          QSet<crypto::Digest>& signers) {
    // The next sweep may be far off, and readers take a body as a sign that its timer still runs.
    const bool hasExpired = row.integer(6) > 0 && WallTime(row.integer(6)) <= now;
    qsizetype size = page.entries
                         .emplace_back(protocol::RoomEntry{.header = row.blob(2),
                                                           .body = hasExpired ? QByteArray() : row.blob(3),
                                                           .signature = row.blob(4),
                                                           .place = row.integer(0),
                                                           .storedAt = WallTime(row.integer(1))})
                         .size();
    const auto hash = crypto::Digest::from(row.blob(5)).value_or(crypto::Digest());
    if (signers.contains(hash))
        return size;
    signers.insert(hash);
    if (auto signer = m_database.query("SELECT device_list, name FROM room_signers WHERE hash = ?", hash);
        signer.next())
        size += page.signers.emplace_back(signer.blob(0), signer.text(1)).deviceList.size();
    return size;
}

bool RoomTable::readAfter(const RoomId& room, qint64 after, qint64 last, bool changesOnly, WallTime now,
                          protocol::RoomPage& page) {
    QSet<crypto::Digest> signers;
    qsizetype size = 0;
    for (qint64 from = -1; std::exchange(from, after) != after;) {
        for (auto rows = m_database.query(
                 changesOnly ? SOTTO_SELECT_ROOM_ENTRIES
                     "WHERE kind >= 16 AND room = ? AND place > ? AND place <= ? ORDER BY place LIMIT ?"
                             : SOTTO_SELECT_ROOM_ENTRIES
                     "WHERE room = ? AND place > ? AND place <= ? ORDER BY place LIMIT ?",
                 room, from, last, EntriesPerQuery);
             rows.next();) {
            if (size >= protocol::RoomPageSize && !page.entries.back().signature.isEmpty())
                return false;
            size += take(rows, now, page, signers);
            after = page.entries.back().place;
        }
    }
    return true;
}

void RoomTable::readBefore(const RoomId& room, qint64 before, qint64 count, WallTime now,
                           protocol::RoomPage& page) {
    QSet<crypto::Digest> signers;
    qsizetype size = 0;
    qint64 top =
        m_database
            .integer("SELECT place FROM room_entries WHERE room = ? AND place >= ? AND length(signature) > 0 "
                     "ORDER BY place LIMIT 1",
                     room, before - 1)
            .value_or(before - 1);
    for (bool isFull = false; !isFull && top > 0; top -= EntriesPerQuery) {
        for (auto rows = m_database.query(SOTTO_SELECT_ROOM_ENTRIES
                                          "WHERE room = ? AND place > ? AND place <= ? ORDER BY place DESC",
                                          room, top - EntriesPerQuery, top);
             !isFull && rows.next();) {
            isFull = (size >= protocol::RoomPageSize || std::ssize(page.entries) >= count) &&
                     !rows.blob(4).isEmpty();
            if (!isFull)
                size += take(rows, now, page, signers);
        }
    }
    std::ranges::reverse(page.entries);
}

qint64 RoomTable::usage(const AccountId& account) {
    return m_database.integer("SELECT bytes FROM room_usage WHERE account = ?", account).value_or(0);
}

void RoomTable::charge(const AccountId& account, qint64 bytes) {
    m_database.execute("INSERT INTO room_usage (account, bytes) VALUES (?, ?) "
                       "ON CONFLICT (account) DO UPDATE SET bytes = room_usage.bytes + excluded.bytes",
                       account, bytes);
}

RoomTotals RoomTable::totals() {
    auto rows =
        m_database.query("SELECT count(*), CAST(sum(last_place) AS bigint), "
                         "(SELECT CAST(sum(bytes) AS bigint) FROM room_usage) FROM rooms WHERE owner != ?",
                         AccountId());
    return rows.next() ? RoomTotals{rows.integer(0), rows.integer(1), rows.integer(2)} : RoomTotals();
}

} // namespace sotto::server
