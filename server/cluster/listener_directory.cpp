#include "server/cluster/listener_directory.h"

#include "server/storage/postgres/postgres_store.h"

namespace sotto::server {
namespace {

constexpr auto ReportInterval = 1s;
constexpr auto ReportGap = 3s;

} // namespace

/// It Adds, so that it also finds out when a store that failed takes new things again.
class ListenerDirectory::ReportJob final : public Job {
public:
    ReportJob(ListenerDirectory& listenerDirectory, bool reaps, std::function<void()> committed)
        : Job(Effect::Adds), m_listenerDirectory(listenerDirectory), m_retires(listenerDirectory.m_retired),
          m_reaps(reaps || m_retires), m_committed(std::move(committed)) {}

    void run(Store& store) override {
        NodeTable nodes = dynamic_cast<PostgresStore&>(store).nodes();
        nodes.report(m_listenerDirectory.m_self, m_listenerDirectory.m_reporting);
        if (m_retires)
            nodes.retire(m_listenerDirectory.m_self);
        m_reaped = m_reaps && nodes.reap();
    }

    void finish(bool done) override {
        NodeTable::Claims claims = std::exchange(m_listenerDirectory.m_reporting, {});
        if (!done) {
            // A later claim for the same mailbox stays.
            m_listenerDirectory.m_unreported.merge(claims);
            return;
        }
        if (m_listenerDirectory.m_now -
                std::exchange(m_listenerDirectory.m_lastReport, m_listenerDirectory.m_now) >
            ReportGap)
            m_listenerDirectory.m_steadySince = m_listenerDirectory.m_now;
        if (m_reaped || !claims.empty())
            m_listenerDirectory.m_bus.post(Bus::Everyone, Notice::News);
        m_committed();
    }

private:
    ListenerDirectory& m_listenerDirectory;
    bool m_retires;
    bool m_reaps;
    bool m_reaped = false;
    std::function<void()> m_committed;
};

void ListenerDirectory::setListening(MailboxId mailbox, bool listening) {
    if (m_retired)
        return;
    m_unreported[mailbox] = listening;
    m_router.node().jobs.demand();
}

std::optional<NodeId> ListenerDirectory::nodeOf(MailboxId mailbox) const {
    const auto found = m_elsewhere.find(mailbox);
    return found != m_elsewhere.end() ? std::optional(found->node) : std::nullopt;
}

void ListenerDirectory::take(const Listener& listener) {
    const MailboxId mailbox = listener.mailbox;
    const Client* client = m_router.node().registry.findByAccount(listener.account);
    const bool known =
        client != nullptr && std::ranges::count(client->devices, mailbox, &Device::mailbox) > 0;
    if (!known || listener.node == 0 || listener.node == m_self) {
        release(mailbox);
    } else if (m_elsewhere.contains(mailbox)) {
        m_elsewhere[mailbox].node = listener.node;
    } else {
        const Member member{client->name, {client->account}, client->number, mailbox};
        m_elsewhere.insert(mailbox, {listener.node, member});
        m_router.presence().arrived(member);
    }

    Session* here = m_router.delivery().listener(mailbox);
    if (here == nullptr || listener.node == m_self || m_unreported.contains(mailbox) ||
        m_reporting.contains(mailbox))
        return;
    // Nowhere: the others took this node for dead.
    if (listener.node == 0)
        setListening(mailbox, true);
    else
        here->close();
}

void ListenerDirectory::forget(const AccountChange& change) {
    const Client* before = m_router.node().registry.findByAccount(change.account);
    if (before == nullptr)
        return;
    for (const Device& device : before->devices) {
        if (!change.client || change.client->device(device.id) == nullptr)
            release(device.mailbox);
    }
}

void ListenerDirectory::release(MailboxId mailbox) {
    if (m_elsewhere.contains(mailbox))
        m_router.presence().left(m_elsewhere.take(mailbox).member);
}

void ListenerDirectory::tick(SteadyTime now) {
    m_now = now;
    if (now >= m_nextReport && !m_retired) {
        m_nextReport = now + ReportInterval - Router::TickInterval / 2;
        demandReport();
    }
}

void ListenerDirectory::retire() {
    m_retired = true;
    m_unreported.clear();
    demandReport();
}

void ListenerDirectory::demandReport() {
    m_due = true;
    m_router.node().jobs.demand();
}

std::unique_ptr<Job> ListenerDirectory::report(std::function<void()> committed) {
    const bool due = std::exchange(m_due, false);
    if (!due && m_unreported.empty())
        return nullptr;
    m_reporting = std::exchange(m_unreported, {});
    // After the database was away, every node looks dead until it has had time to report again.
    const bool reaps = due && m_now - m_lastReport <= ReportGap && m_now - m_steadySince >= ReportGap;
    return std::make_unique<ReportJob>(*this, reaps, std::move(committed));
}

} // namespace sotto::server
