#pragma once

#include "server/cluster/bus.h"
#include "server/routing/router.h"
#include "server/storage/postgres/news_table.h"

namespace sotto::server {

/// On which node each device listens. It reports this node's devices to the store, and follows the others'.
class ListenerDirectory {
public:
    ListenerDirectory(NodeId self, Router& router, Bus& bus) : m_self(self), m_router(router), m_bus(bus) {}

    void setListening(MailboxId mailbox, bool listening);
    /// Nothing unless the device listens on another node.
    std::optional<NodeId> nodeOf(MailboxId mailbox) const;

    /// Closes the connection here of a device that has moved on.
    void take(const Listener& listener);
    /// For the devices that `change` drops. The registry has yet to take it.
    void forget(const AccountChange& change);

    /// Makes a report due each second.
    void tick(SteadyTime now);
    /// The next report is the last.
    void retire();
    /// Null unless one is due. `committed` is called if it is.
    std::unique_ptr<Job> report(std::function<void()> committed);
    /// The other nodes do not take this one for dead.
    bool isCurrent() const { return m_now - m_lastReport <= NodeTimeout; }

private:
    class ReportJob;

    struct Elsewhere {
        NodeId node = 0;
        Member member;
    };

    void release(MailboxId mailbox);
    void demandReport();

    NodeId m_self;
    Router& m_router;
    Bus& m_bus;
    QHash<MailboxId, Elsewhere> m_elsewhere;
    /// What the store has yet to be told, and what the running batch tells it.
    NodeTable::Claims m_unreported;
    NodeTable::Claims m_reporting;
    bool m_due = true;
    bool m_retired = false;
    SteadyTime m_now{};
    SteadyTime m_nextReport{};
    SteadyTime m_lastReport{};
    /// Since when its reports have had no gap.
    SteadyTime m_steadySince{};
};

} // namespace sotto::server
