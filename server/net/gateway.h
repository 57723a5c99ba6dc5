#pragma once

#include "server/net/connection.h"

namespace sotto::server {

/// Accepts and owns the connections, and shares the thread out among them.
class Gateway final : public Poller::Watcher {
public:
    /// At `maxConnections`, a new one replaces the oldest that has not logged in, or waits.
    Gateway(Poller& poller, Router& router, TlsContext tls, Descriptor listening, std::size_t maxConnections);
    Gateway(const Gateway&) = delete;
    Gateway& operator=(const Gateway&) = delete;
    ~Gateway() override;

    /// Ends a round: gives out the turns that are due, settles the router, writes, and frees what has closed.
    void settle();
    /// Time starts at zero. Call settle() afterwards.
    void tick(SteadyTime now);
    /// Accepts and reads no more. What has been read is still answered.
    void stop();

    /// Closes every connection.
    void replaceTls(TlsContext tls);

    bool isStopping() const { return !m_listening; }
    bool hasUnsentOutput() const;
    std::size_t connectionCount() const;
    std::size_t maxConnections() const { return m_maxConnections; }
    /// Connections closed before login to make room.
    qint64 evictions() const { return m_evictions; }

    // For connections.

    Poller& poller() const { return m_poller; }
    Router& router() const { return m_router; }
    const TlsContext& tls() const { return m_tls; }
    SteadyTime now() const { return m_now; }
    /// Ranks only rise.
    void promote(Connection& connection, Connection::Rank rank);
    void requestTurn(Connection& connection);
    void requestFlush(Connection& connection);

private:
    void ready(std::uint32_t events) override;
    bool acceptOne();
    bool evict(Connection::Rank rank);
    void setAccepting(bool accepting);
    void freeClosed();
    std::list<Connection>& ranked(Connection::Rank rank) {
        return m_ranks.at(static_cast<std::size_t>(rank));
    }

    Poller& m_poller;
    Router& m_router;
    TlsContext m_tls;
    Descriptor m_listening;
    std::size_t m_maxConnections;
    bool m_accepting = true;
    qint64 m_evictions = 0;
    SteadyTime m_now{};
    SteadyTime m_nextDeadlineCheck{};
    SteadyTime m_nextWarning{};
    /// One list for each rank, oldest first.
    std::array<std::list<Connection>, 4> m_ranks;
    std::vector<Connection*> m_turns;
    std::vector<Connection*> m_flushes;
};

} // namespace sotto::server
