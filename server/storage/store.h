#pragma once

#include "server/storage/account_table.h"
#include "server/storage/file_table.h"
#include "server/storage/history.h"
#include "server/storage/invite_table.h"
#include "server/storage/link_table.h"
#include "server/storage/log_table.h"
#include "server/storage/mailboxes.h"
#include "server/storage/prekey_table.h"
#include "server/storage/recovery_table.h"
#include "server/storage/room_table.h"
#include "server/storage/setting_table.h"
#include "server/storage/slot_table.h"
#include "server/storage/team_table.h"

namespace sotto::server {

inline constexpr std::int32_t ServerApplicationId = 0x536f5376; // "SoSv"

/// All that the server keeps. The tables speak portable SQL; what differs between databases is virtual.
/// One thread uses a store, and uses its tables only inside read() or write().
class Store {
public:
    virtual ~Store() = default;

    /// Runs `body` on one snapshot.
    virtual Result<> read(const std::function<void()>& body) = 0;
    /// Runs `body` in one transaction. On success all that it changed is on disk, and otherwise none of it.
    /// The one exception is Unreachable, after which it may be either.
    virtual Result<> write(const std::function<void()>& body) = 0;

    /// Whether other servers use this store at the same time.
    bool isShared() { return database().isConcurrent(); }
    /// Until the open write() ends, keeps out every other one that asks for the same lock. A check and the
    /// write that relies on it go under one. These are free where writers take turns anyway.
    void lockRegistry() { lock(0); }
    void lockFilesOf(AccountNumber owner) { lock(owner); }
    /// One for all rooms, since a commit holds entries of many, and two locks could be taken in either order.
    void lockRooms() { lockRegistry(); }

    /// Whether the open transaction has changed anything so far.
    virtual bool hasChanges() = 0;
    /// Makes hasChanges() true where the order of commits among servers matters.
    virtual void markChanged() {}
    /// Once the open transaction has committed, erases what it deleted from the database's logs too.
    virtual void scrubAfterCommit() = 0;

    virtual Mailboxes& mailboxes() = 0;
    AccountTable accounts() { return {database(), mailboxes(), steps()}; }
    StepTable steps() { return {database(), m_unwrittenSteps}; }
    InviteTable invites() { return InviteTable(database()); }
    PrekeyTable prekeys() { return PrekeyTable(database()); }
    LinkTable links() { return LinkTable(database()); }
    SlotTable claimedSlots() { return SlotTable(database()); }
    TeamTable team() { return TeamTable(database()); }
    LogTable log(const crypto::Provider& crypto) { return {database(), crypto}; }
    RecoveryTable recoveries() { return RecoveryTable(database()); }
    RoomTable rooms() { return RoomTable(database()); }
    FileTable files() { return FileTable(database()); }
    SettingTable settings() { return SettingTable(database()); }
    HistoryTable history() { return HistoryTable(database()); }

    /// Inside a write(), before a server starts on data from a backup.
    void markAsRestored(const crypto::Provider& crypto, WallTime now) {
        settings().setWentBackAt(now);
        log(crypto).openEpoch();
    }
    /// In bytes, on disk.
    virtual qint64 size() = 0;
    /// Fills this store, which is new, with all of `source` but the chunks of files. Inside a write() of the
    /// one and a read() of the other.
    void copyFrom(Store& source);

protected:
    void copyTablesFrom(Store& source, std::initializer_list<QLatin1StringView> leftOut);

    virtual sql::Database& database() = 0;
    virtual void lock(qint64 /*name*/) {}

    /// The highest id that a column of `table` has had, of which no lower one is ever given out again.
    virtual qint64 lastId(const QString& table, const QString& column) = 0;
    virtual void setLastId(const QString& table, const QString& column, qint64 id) = 0;
    /// Brings what the store works out from its tables up to date with copyFrom().
    virtual void finishCopy() {}
    /// For the end of every write(), whether or not it has committed.
    void forgetUnwrittenSteps() { m_unwrittenSteps.clear(); }

private:
    StepTable::Unwritten m_unwrittenSteps;
};

} // namespace sotto::server
