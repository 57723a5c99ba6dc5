#pragma once

#include "common/crypto/openssl/handles.h"
#include "profiling/tls/delay_proxy.h"

#include <openssl/ssl.h>

namespace sotto::bench {

/// In milliseconds, as the client sees them.
struct HandshakeTimes {
    double connection = 0;
    double handshake = 0;
    /// A part of the handshake.
    double validation = 0;
};

/// A TLS server and client set up as Sotto's are (TLS 1.3, AES-256-GCM, X25519, a private CA, no resumption),
/// with the CA's and the server's certificates on one kind of key. Throws Failure.
class TlsPair {
public:
    /// Zero stands for ECDSA on P-256.
    explicit TlsPair(unsigned rsaBits);

    /// A zero `roundTrip` leaves the proxy out.
    HandshakeTimes connect(std::chrono::microseconds roundTrip);

private:
    using Context = crypto::openssl::Handle<SSL_CTX, SSL_CTX_free>;

    static Context makeContext(const SSL_METHOD* method);
    void serveOne() const;
    HandshakeTimes dial(quint16 port, bool throughProxy);

    Context m_server;
    Context m_client;
    LoopbackListener m_serverPort;
    LoopbackListener m_proxyPort;
};

} // namespace sotto::bench
