#pragma once

#include "common/base/bytes.h"
#include "server/net/descriptor.h"

#include <QDeadlineTimer>

#include <memory>

struct ssl_st;

namespace sotto::bench {

/// Long enough for a loaded machine. Nothing that works waits this long.
inline constexpr auto Patience = 60s;

/// A certificate and its private key, as DER. Both are empty for a stranger.
struct ClientCredential {
    QByteArray certificate;
    QByteArray privateKey;
};

enum class Loopback : std::uint8_t { V4, V6 };

/// A TCP connection to a port on loopback. Throws Failure.
server::Descriptor connectToLoopback(quint16 port, Loopback family = Loopback::V4);

/// TLS 1.3 to a port on loopback, cheap enough to hold by the ten thousand. It does not verify the server.
class TlsClient {
public:
    /// Returns after the handshake. Throws Failure.
    explicit TlsClient(quint16 port, const ClientCredential& credential = {}, Loopback family = Loopback::V4);

    int descriptor() const { return m_socket.get(); }
    /// False once reading has met the end or an error.
    bool isOpen() const { return m_open; }
    /// Of the key exchange.
    QByteArray group() const;

    void queue(ByteView bytes) { m_output.append(bytes); }
    qsizetype unsentBytes() const { return m_output.size(); }
    /// Neither of these two waits. flush() drops what a closed connection cannot take.
    void flush();
    void fill();
    /// Flushes and fills, waiting for the socket once. False if it has closed or the time is up.
    bool exchange(QDeadlineTimer deadline);

    /// What has arrived. The reader removes what it has used.
    QByteArray input;

private:
    bool waitFor(short events, QDeadlineTimer deadline) const;

    server::Descriptor m_socket;
    std::unique_ptr<ssl_st, void (*)(ssl_st*)> m_ssl;
    QByteArray m_output;
    bool m_open = true;
};

} // namespace sotto::bench
