#pragma once

#include "common/sql/database.h"
#include "server/registry/client.h"

#include <QSet>

#include <map>

namespace sotto::server {

/// Random for each run of a node, and never 0.
using NodeId = qint64;

/// A node that has not reported for this long, by the database's clock, counts as dead.
inline constexpr auto NodeTimeout = 5s;

/// The nodes of a cluster, and on which of them each device listens.
class NodeTable {
public:
    /// Whether a device now listens on the node, by mailbox.
    using Claims = std::map<MailboxId, bool>;

    explicit NodeTable(sql::Database& database) : m_database(database) {}

    /// Says that `node` lives. It takes a device over from any node, and gives up only its own.
    void report(NodeId node, const Claims& claims);
    /// Makes `node` count as dead at once.
    void retire(NodeId node);
    /// One bounded step of taking their devices from dead nodes. It waits for no lock. True if it took any.
    bool reap();

    qint64 liveCount();
    QSet<AccountNumber> onlineAccounts();

private:
    sql::Database& m_database;
};

} // namespace sotto::server
