#pragma once

#include "server/cluster/call_trunk.h"
#include "server/cluster/catch_up.h"

namespace sotto::server {

/// Makes a router on a PostgresStore, and its switchboard, one node among several. It lives on their thread.
class Cluster final : public Peers {
public:
    /// `start` was read before the router's snapshot. Another thread calls `wake` when collect() is due.
    Cluster(Router& router, Switchboard& switchboard, const RegistryNews& start, std::function<void()> wake);

    /// Blocks. Fails with Unreachable.
    Result<> connect(std::vector<NatsAddress> servers);

    /// Takes in the notices that have come. The router settles after this.
    void collect();
    /// Sends the notices of this round.
    void flush() { m_bus.flush(); }
    void tick(SteadyTime now);
    /// Hands this node's devices back, with the next batch.
    void leave() { m_listenerDirectory.retire(); }

    /// The store has lately taken this node's reports.
    bool reachesStore() const { return m_listenerDirectory.isCurrent(); }
    bool storeWentBack() const { return m_catchUp.wentBack(); }
    const Bus& bus() const { return m_bus; }
    /// How often another node has said that a mailbox has something new.
    qint64 wakeUps() const { return m_wakeUps; }

    void setListening(MailboxId mailbox, bool listening) override {
        m_listenerDirectory.setListening(mailbox, listening);
    }
    void wake(MailboxId mailbox) override;
    void pass(MailboxId mailbox, ByteView frame) override;
    void spreadRoomNews(const protocol::RoomId& room,
                        const std::vector<protocol::AccountId>& concerned) override;
    void spreadNews() override { m_bus.post(Bus::Everyone, Notice::News); }
    void willApply(const AccountChange& change) override { m_listenerDirectory.forget(change); }
    const AccountChange* recentChange(const protocol::AccountId& account) const override {
        return m_catchUp.recentChange(account);
    }

private:
    JobQueue::Jobs openBatch();
    void take(NodeId from, Notice kind, ByteView body);

    Router& m_router;
    NodeId m_self;
    Bus m_bus;
    ListenerDirectory m_listenerDirectory{m_self, m_router, m_bus};
    CatchUp m_catchUp;
    CallTrunk m_trunk;
    qint64 m_wakeUps = 0;
};

} // namespace sotto::server
