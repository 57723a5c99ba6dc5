#pragma once

#include "common/base/clock.h"
#include "common/protocol/device_list.h"
#include "common/protocol/recovery_requests.h"
#include "common/sql/database.h"

namespace sotto::server {

/// What the server keeps for an account's recovery link. It outlasts an account that the team has replaced.
struct Recovery {
    protocol::AccountId account;
    QByteArray deviceList;
    /// Empty if a restore has lost it.
    QByteArray sealedIdentity;
    /// When a device asked for a new link without the old one, or zero.
    WallTime contestedAt{};
    /// By its backups, in bytes.
    qint64 used = 0;
};

/// Those that it has dropped count until they are deleted.
inline constexpr qsizetype MaxBackupsPerAccount = 400;

struct BackupListing {
    qint64 number = 0;
    WallTime madeAt{};
};

/// Recovery links and the backups that they open. No device can wipe those that came before it.
class RecoveryTable {
public:
    explicit RecoveryTable(sql::Database& database) : m_database(database) {}

    std::optional<Recovery> find(const protocol::AccountId& account);
    std::optional<Recovery> find(const protocol::RecoveryKey& key);
    /// For a list that has a recovery key.
    void save(const Recovery& recovery, const protocol::RecoveryKey& key);
    void setContested(const protocol::AccountId& account, WallTime time);
    void erase(const protocol::AccountId& account);

    /// The newest first.
    std::vector<BackupListing> backups(const protocol::AccountId& account);
    /// These two are empty if there is none.
    QByteArray root(const protocol::AccountId& account, qint64 number);
    QByteArray part(const protocol::AccountId& account, const protocol::BackupPartId& id);
    /// A page of the ids that have not been dropped, in order and joined.
    QByteArray partsAfter(const protocol::AccountId& account, const QByteArray& after);

    /// Until the next commit its `dropped_at` is -1.
    void putPart(const protocol::AccountId& account, const protocol::BackupPartId& id, ByteView sealed);
    void discardUncommitted(const protocol::AccountId& account);
    /// The parts that are there no longer count against the quota.
    void waiveCharges(const protocol::AccountId& account);
    /// Drops the backups before it, and the parts whose ids are joined in `unneeded`. At MaxBackupsPerAccount
    /// it takes the newest one's place.
    void commit(const protocol::AccountId& account, ByteView root, ByteView unneeded, WallTime now);
    /// Deletes some of what was dropped before `cutoff`, and returns whether there may be more.
    bool purge(WallTime cutoff);

private:
    void addUsed(const protocol::AccountId& account, qint64 bytes);

    sql::Database& m_database;
};

} // namespace sotto::server
