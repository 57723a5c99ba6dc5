#pragma once

#include "server/net/poller.h"
#include "server/net/tls_socket.h"
#include "server/routing/router.h"

#include <list>

namespace sotto::server {

class Gateway;

/// One client's socket: turns its bytes into frames for the router, and buffers what goes back.
class Connection final : public Link, public Poller::Watcher {
public:
    /// How far a connection has come. When room is short, the earlier ranks go first.
    enum class Rank : std::uint8_t { Silent, Stranger, Member, Closed };

    Connection(Gateway& gateway, Descriptor socket);
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    void send(ByteView frame) override;
    qsizetype unsentBytes() const override { return m_output.size(); }
    void resume() override;
    void close() override;
    QByteArray peerKey() const override { return m_tls ? m_tls->peerKey() : QByteArray(); }
    bool peerIsCertified() const override { return m_tls && m_tls->peerIsCertified(); }

    void ready(std::uint32_t events) override;
    /// Reads and passes on a bounded amount, and asks the gateway for another turn if there is more.
    void takeTurn();
    void flush();
    /// Closes it if it has taken too long to log in, or has been silent too long.
    void checkDeadlines();
    /// The last call. Tells the router and the peer.
    void finish();

private:
    friend class Gateway;

    bool acceptsInput() const;
    /// It is held to the limit on silence, and not to the deadline for logging in.
    bool mayStay() const { return m_rank == Rank::Member || m_session->isLinking; }
    /// False if whole frames are left.
    bool passFrames();
    void readSocket();
    void updateInterest();

    Gateway& m_gateway;
    Descriptor m_socket;
    /// Made at the first byte, so that a silent socket costs next to nothing.
    std::optional<TlsSocket> m_tls;
    SessionPtr m_session;
    QByteArray m_input;
    QByteArray m_output;
    TlsSocket::Status m_readStatus = TlsSocket::Status::AwaitsInput;
    std::uint32_t m_interest;
    /// Input is not being read, because too much waits for the disk or for the peer.
    bool m_paused = false;
    bool m_outputBlocked = false;
    /// When it was accepted; once it mayStay(), when it was last heard.
    SteadyTime m_since;

    // The gateway's bookkeeping.
    Rank m_rank = Rank::Silent;
    std::list<Connection>::iterator m_place;
    bool m_awaitsTurn = false;
    bool m_awaitsFlush = false;
};

} // namespace sotto::server
