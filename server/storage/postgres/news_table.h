#pragma once

#include "server/storage/account_table.h"
#include "server/storage/postgres/node_table.h"

#include <deque>

namespace sotto::server {

/// The set of transactions that a node has seen: one of PostgreSQL's snapshots. A counter would not do,
/// because transactions commit in another order than they draw their numbers.
using NewsCursor = QString;

struct Listener {
    MailboxId mailbox = 0;
    /// Zero if it listens nowhere.
    NodeId node = 0;
    protocol::AccountId account;
};

/// How things stand now for all that has changed.
struct RegistryNews {
    NewsCursor cursor;
    /// Removals come first, because they free names.
    std::deque<AccountChange> accounts;
    std::vector<Listener> listeners;
};

struct MailNews {
    NewsCursor cursor;
    /// Those that have got an envelope which is still there.
    std::vector<MailboxId> mailboxes;
};

/// What any node has committed since a cursor. The cost follows the changes, and not the size of the tables.
/// Ask before the transaction writes, or its own changes count as seen.
class NewsTable {
public:
    NewsTable(sql::Database& database, AccountTable accounts) : m_database(database), m_accounts(accounts) {}

    /// For a node that starts, inside a read(): all who listen, and no accounts.
    RegistryNews first();
    RegistryNews registrySince(const NewsCursor& seen);
    MailNews mailSince(const NewsCursor& seen);

private:
    sql::Database& m_database;
    AccountTable m_accounts;
};

} // namespace sotto::server
