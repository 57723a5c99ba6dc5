#include "server/storage/recovery_table.h"

namespace sotto::server {
namespace {

using protocol::AccountId;
using protocol::BackupPartId;

/// What a row costs beside its content.
constexpr qint64 PartOverhead = 256;
constexpr qint64 PartsPerPurge = 1024;

std::optional<Recovery> recoveryIn(sql::Rows&& rows) {
    if (!rows.next())
        return std::nullopt;
    return Recovery{rows.fixed<AccountId>(0), rows.blob(1), rows.blob(2), WallTime(rows.integer(3)),
                    rows.integer(4)};
}

QByteArray blobIn(sql::Rows&& rows) {
    return rows.next() ? rows.blob(0) : QByteArray();
}

} // namespace

std::optional<Recovery> RecoveryTable::find(const AccountId& account) {
    return recoveryIn(m_database.query(
        "SELECT account, device_list, sealed_identity, contested_at, used FROM recoveries WHERE account = ?",
        account));
}

std::optional<Recovery> RecoveryTable::find(const protocol::RecoveryKey& key) {
    return recoveryIn(m_database.query("SELECT account, device_list, sealed_identity, contested_at, used "
                                       "FROM recoveries WHERE recovery_key = ?",
                                       key));
}

void RecoveryTable::save(const Recovery& recovery, const protocol::RecoveryKey& key) {
    m_database.execute("INSERT INTO recoveries (account, recovery_key, device_list, sealed_identity, "
                       "contested_at, used) VALUES (?, ?, ?, ?, ?, 0) ON CONFLICT (account) DO UPDATE SET "
                       "recovery_key = excluded.recovery_key, device_list = excluded.device_list, "
                       "sealed_identity = excluded.sealed_identity, contested_at = excluded.contested_at",
                       recovery.account, key, recovery.deviceList, recovery.sealedIdentity,
                       recovery.contestedAt.count());
}

void RecoveryTable::setContested(const AccountId& account, WallTime time) {
    m_database.execute("UPDATE recoveries SET contested_at = ? WHERE account = ?", time.count(), account);
}

void RecoveryTable::erase(const AccountId& account) {
    m_database.execute("DELETE FROM recoveries WHERE account = ?", account);
    m_database.execute("DELETE FROM backups WHERE account = ?", account);
    m_database.execute("DELETE FROM backup_parts WHERE account = ?", account);
}

std::vector<BackupListing> RecoveryTable::backups(const AccountId& account) {
    std::vector<BackupListing> all;
    for (auto rows = m_database.query(
             "SELECT number, made_at FROM backups WHERE account = ? ORDER BY number DESC", account);
         rows.next();)
        all.push_back({rows.integer(0), WallTime(rows.integer(1))});
    return all;
}

QByteArray RecoveryTable::root(const AccountId& account, qint64 number) {
    return blobIn(
        m_database.query("SELECT root FROM backups WHERE account = ? AND number = ?", account, number));
}

QByteArray RecoveryTable::part(const AccountId& account, const BackupPartId& id) {
    return blobIn(
        m_database.query("SELECT sealed FROM backup_parts WHERE account = ? AND id = ?", account, id));
}

QByteArray RecoveryTable::partsAfter(const AccountId& account, const QByteArray& after) {
    QByteArray ids;
    for (auto rows = m_database.query("SELECT id FROM backup_parts WHERE account = ? AND id > ? AND "
                                      "dropped_at <= 0 ORDER BY id LIMIT ?",
                                      account, after, protocol::MaxPartIds);
         rows.next();)
        ids += rows.blob(0);
    return ids;
}

void RecoveryTable::putPart(const AccountId& account, const BackupPartId& id, ByteView sealed) {
    if (m_database.integer("SELECT 1 FROM backup_parts WHERE account = ? AND id = ?", account, id)) {
        m_database.execute(
            "UPDATE backup_parts SET dropped_at = 0 WHERE account = ? AND id = ? AND dropped_at > 0", account,
            id);
        return;
    }
    const qint64 charge = sealed.size() + PartOverhead;
    m_database.execute(
        "INSERT INTO backup_parts (account, id, dropped_at, charge, sealed) VALUES (?, ?, -1, ?, ?)", account,
        id, charge, sealed);
    addUsed(account, charge);
}

void RecoveryTable::discardUncommitted(const AccountId& account) {
    addUsed(account, -m_database
                          .integer("SELECT CAST(coalesce(sum(charge), 0) AS bigint) FROM backup_parts WHERE "
                                   "account = ? AND dropped_at < 0",
                                   account)
                          .value_or(0));
    m_database.execute("DELETE FROM backup_parts WHERE account = ? AND dropped_at < 0", account);
}

void RecoveryTable::waiveCharges(const AccountId& account) {
    m_database.execute("UPDATE backup_parts SET charge = 0 WHERE account = ?", account);
    m_database.execute("UPDATE recoveries SET used = 0 WHERE account = ?", account);
}

void RecoveryTable::commit(const AccountId& account, ByteView root, ByteView unneeded, WallTime now) {
    const std::vector<BackupListing> kept = backups(account);
    const qint64 last = kept.empty() ? 0 : kept.front().number;
    if (std::ssize(kept) >= MaxBackupsPerAccount)
        m_database.execute("DELETE FROM backups WHERE account = ? AND number = ?", account, last);
    m_database.execute("UPDATE backups SET dropped_at = ? WHERE account = ? AND number = ?", now.count(),
                       account, last);
    m_database.execute(
        "INSERT INTO backups (account, number, made_at, dropped_at, root) VALUES (?, ?, ?, 0, ?)", account,
        last + 1, now.count(), root);
    m_database.execute("UPDATE backup_parts SET dropped_at = 0 WHERE account = ? AND dropped_at < 0",
                       account);
    for (Reader reader(unneeded); reader.remaining() > 0;)
        m_database.execute(
            "UPDATE backup_parts SET dropped_at = ? WHERE account = ? AND id = ? AND dropped_at = 0",
            now.count(), account, reader.fixed<BackupPartId>());
}

bool RecoveryTable::purge(WallTime cutoff) {
    m_database.execute("DELETE FROM backups WHERE dropped_at > 0 AND dropped_at < ?", cutoff.count());
    std::vector<std::tuple<AccountId, BackupPartId, qint64>> due;
    for (auto rows = m_database.query("SELECT account, id, charge FROM backup_parts WHERE dropped_at "
                                      "> 0 AND dropped_at < ? LIMIT ?",
                                      cutoff.count(), PartsPerPurge);
         rows.next();)
        due.emplace_back(rows.fixed<AccountId>(0), rows.fixed<BackupPartId>(1), rows.integer(2));
    for (const auto& [account, id, charge] : due) {
        if (m_database.execute("DELETE FROM backup_parts WHERE account = ? AND id = ? AND dropped_at > 0",
                               account, id) > 0)
            addUsed(account, -charge);
    }
    return std::ssize(due) == PartsPerPurge;
}

void RecoveryTable::addUsed(const AccountId& account, qint64 bytes) {
    m_database.execute("UPDATE recoveries SET used = used + ? WHERE account = ?", bytes, account);
}

} // namespace sotto::server
