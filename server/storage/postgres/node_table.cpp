#include "server/storage/postgres/node_table.h"

#include "server/storage/array_text.h"
#include "server/storage/postgres/postgres_database.h"

namespace sotto::server {
namespace {

constexpr int ListenersPerReap = 20'000;

} // namespace

void NodeTable::report(NodeId node, const Claims& claims) {
    m_database.execute("INSERT INTO nodes (id, seen_at) VALUES (?, clock_timestamp()) "
                       "ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at",
                       node);
    if (claims.empty())
        return;
    std::vector<MailboxId> mailboxes;
    std::vector<NodeId> holders;
    for (const auto& [mailbox, listening] : claims) {
        mailboxes.push_back(mailbox);
        holders.push_back(listening ? node : 0);
    }
    m_database.execute("INSERT INTO listeners (mailbox, node) SELECT * FROM unnest(?::bigint[], ?::bigint[]) "
                       "ON CONFLICT (mailbox) DO UPDATE SET node = excluded.node "
                       "WHERE excluded.node <> 0 OR listeners.node = ?",
                       arrayOf(mailboxes), arrayOf(holders), node);
}

void NodeTable::retire(NodeId node) {
    m_database.execute("UPDATE nodes SET seen_at = 'epoch' WHERE id = ?", node);
}

bool NodeTable::reap() {
    const int taken = m_database.execute(
        "UPDATE listeners SET node = 0 WHERE mailbox = ANY (ARRAY (SELECT mailbox FROM listeners "
        "WHERE node <> 0 AND node = ANY (ARRAY (SELECT id FROM nodes "
        "  WHERE seen_at < clock_timestamp() - make_interval(secs => ?))) LIMIT ? FOR UPDATE SKIP LOCKED))",
        NodeTimeout.count(), ListenersPerReap);
    m_database.execute("DELETE FROM nodes WHERE id IN (SELECT id FROM nodes n "
                       "WHERE seen_at < clock_timestamp() - make_interval(secs => ?) "
                       "AND NOT EXISTS (SELECT FROM listeners WHERE node <> 0 AND node = n.id) "
                       "FOR UPDATE SKIP LOCKED)",
                       NodeTimeout.count());
    return taken > 0;
}

qint64 NodeTable::liveCount() {
    return m_database
        .integer("SELECT count(*) FROM nodes WHERE seen_at >= clock_timestamp() - make_interval(secs => ?)",
                 NodeTimeout.count())
        .value_or(0);
}

QSet<AccountNumber> NodeTable::onlineAccounts() {
    QSet<AccountNumber> accounts;
    auto rows = m_database.query(
        "SELECT d.account FROM nodes n JOIN listeners l ON l.node = n.id JOIN devices d USING (mailbox) "
        "WHERE l.node <> 0 AND n.seen_at >= clock_timestamp() - make_interval(secs => ?)",
        NodeTimeout.count());
    while (rows.next())
        accounts.insert(rows.integer(0));
    return accounts;
}

} // namespace sotto::server
