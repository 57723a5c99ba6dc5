#pragma once

#include "server/net/descriptor.h"

#include <QtGlobal>

#include <chrono>

namespace sotto::bench {

/// A TCP socket that listens on a free port of loopback. Throws Failure.
class LoopbackListener {
public:
    LoopbackListener();

    quint16 port() const { return m_port; }
    /// Waits for a connection, which blocks.
    server::Descriptor accept() const;

private:
    server::Descriptor m_socket;
    quint16 m_port = 0;
};

/// A blocking TCP connection to a port on loopback, which sends each write at once. Throws Failure.
server::Descriptor dialLoopback(quint16 port);

/// Passes bytes between two sockets, each half of `roundTrip` late, until one closes. The kernel completes
/// TCP's own handshake without the proxy, so the proxy stands in for it: after one round trip it sends
/// `client` one byte, for which the client must wait.
void relayWithDelay(const server::Descriptor& client, const server::Descriptor& server,
                    std::chrono::microseconds roundTrip);

} // namespace sotto::bench
