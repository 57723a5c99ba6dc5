#include "server/cluster/cluster.h"

namespace sotto::server {
namespace {

/// Of the CA's hash, which tells clusters on one NATS apart.
constexpr qsizetype ClusterNameBytes = 8;

NodeId randomNodeId(const crypto::Provider& crypto) {
    return static_cast<NodeId>(Reader(crypto.randomId<protocol::EnvelopeId>()).u64() >> 1U | 1U);
}

} // namespace

Cluster::Cluster(Router& router, Switchboard& switchboard, const RegistryNews& start,
                 std::function<void()> wake)
    : m_router(router), m_self(randomNodeId(router.node().crypto)), m_bus(m_self, std::move(wake)),
      m_catchUp(router, m_listenerDirectory, start.cursor), m_trunk(m_bus, switchboard) {
    router.node().peers = this;
    router.node().jobs.openBatchesWith([this] { return openBatch(); });
    switchboard.connect(m_trunk);
    for (const Listener& listener : start.listeners)
        m_listenerDirectory.take(listener);
}

Result<> Cluster::connect(std::vector<NatsAddress> servers) {
    return m_bus.open(std::move(servers), m_router.node()
                                              .crypto.sha256({m_router.node().firstAuthority})
                                              .toByteArray()
                                              .first(ClusterNameBytes)
                                              .toHex());
}

JobQueue::Jobs Cluster::openBatch() {
    JobQueue::Jobs jobs;
    jobs.push_back(m_catchUp.job());
    if (auto report = m_listenerDirectory.report([this] { m_catchUp.confirm(); }))
        jobs.push_back(std::move(report));
    return jobs;
}

void Cluster::collect() {
    m_bus.collect([this](NodeId from, Notice kind, ByteView body) { take(from, kind, body); });
}

/// A kind that a newer version has added is skipped.
void Cluster::take(NodeId from, Notice kind, ByteView body) {
    Reader reader(body);
    switch (kind) {
    case Notice::Mail:
        ++m_wakeUps;
        m_router.delivery().wake(static_cast<MailboxId>(reader.u64()));
        break;
    case Notice::Frame: {
        const auto mailbox = static_cast<MailboxId>(reader.u64());
        m_router.delivery().pass(mailbox, reader.rest());
        break;
    }
    case Notice::Room: {
        const auto room = reader.fixed<protocol::RoomId>();
        std::vector<protocol::AccountId> concerned;
        while (reader.remaining() > 0)
            concerned.push_back(reader.fixed<protocol::AccountId>());
        m_router.rooms().announce(room, {}, concerned);
        break;
    }
    case Notice::News: m_router.node().jobs.demand(); break;
    case Notice::Seats: m_trunk.takeSeats(from, body); break;
    case Notice::Media: m_trunk.takeMedia(body); break;
    case Notice::Hello: m_trunk.repeatSeats(); break;
    }
}

void Cluster::tick(SteadyTime now) {
    m_listenerDirectory.tick(now);
    m_catchUp.tick(now);
    m_trunk.tick(now);
}

void Cluster::wake(MailboxId mailbox) {
    if (const auto node = m_listenerDirectory.nodeOf(mailbox))
        m_bus.post(*node, Notice::Mail, Writer(sizeof mailbox).u64(mailbox).take());
}

void Cluster::spreadRoomNews(const protocol::RoomId& room,
                             const std::vector<protocol::AccountId>& concerned) {
    Writer writer;
    writer.raw(room);
    for (const protocol::AccountId& account : concerned)
        writer.raw(account);
    m_bus.post(Bus::Everyone, Notice::Room, writer.take());
}

void Cluster::pass(MailboxId mailbox, ByteView frame) {
    if (const auto node = m_listenerDirectory.nodeOf(mailbox))
        m_bus.post(*node, Notice::Frame, Writer().u64(mailbox).raw(frame).take());
}

} // namespace sotto::server
