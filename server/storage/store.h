#pragma once

#include "server/storage/account_table.h"
#include "server/storage/file_table.h"
#include "server/storage/history.h"
#include "server/storage/invite_table.h"
#include "server/storage/link_table.h"
#include "server/storage/mailboxes.h"
#include "server/storage/prekey_table.h"
#include "server/storage/setting_table.h"

namespace sotto::server {

/// All that the server keeps. The tables speak portable SQL; what differs between databases is virtual.
/// One thread uses a store, and uses its tables only inside read() or write().
class Store {
public:
    virtual ~Store() = default;

    /// Runs `body` on one snapshot.
    virtual Result<> read(const std::function<void()>& body) = 0;
    /// Runs `body` in one transaction. On success all that it changed is on disk, and otherwise none of it.
    virtual Result<> write(const std::function<void()>& body) = 0;

    /// Whether the open transaction has changed anything so far.
    virtual bool hasChanges() = 0;
    /// Once the open transaction has committed, erases what it deleted from the database's logs too.
    virtual void scrubAfterCommit() = 0;

    virtual Mailboxes& mailboxes() = 0;
    AccountTable accounts() { return {database(), mailboxes()}; }
    InviteTable invites() { return InviteTable(database()); }
    PrekeyTable prekeys() { return PrekeyTable(database()); }
    LinkTable links() { return LinkTable(database()); }
    FileTable files() { return FileTable(database()); }
    SettingTable settings() { return SettingTable(database()); }
    HistoryTable history() { return HistoryTable(database()); }

protected:
    virtual sql::Database& database() = 0;
};

} // namespace sotto::server
