#pragma once

#include "common/crypto/certificates.h"

struct ssl_st;
struct ssl_ctx_st;

namespace sotto::server {

/// The one TLS configuration that all connections share: TLS 1.3 with AES-256-GCM under a fresh server
/// certificate. It asks for a client certificate and accepts any, since the registry decides whose key it is.
class TlsContext {
public:
    /// Fails with CryptoUnavailable.
    static Result<TlsContext> create(const crypto::CertificateAuthority& authority);

private:
    friend class TlsSocket;

    explicit TlsContext(std::shared_ptr<ssl_ctx_st> context) : m_context(std::move(context)) {}

    std::shared_ptr<ssl_ctx_st> m_context;
};

/// The server's end of TLS on a socket that does not block. The handshake happens in read().
class TlsSocket {
public:
    enum class Status : std::uint8_t {
        /// Call again when the socket is readable, or writable.
        AwaitsInput,
        AwaitsRoom,
        /// Call again soon: there is more, and the socket will not say so.
        HasMore,
        Ended,
    };

    TlsSocket(const TlsContext& context, int descriptor);

    /// Appends a bounded amount to `input`, whatever the status.
    Status read(QByteArray& input);
    /// Drops from the front of `output` what it sent. After AwaitsRoom, the next call starts with the same
    /// bytes.
    Status write(ByteView& output);
    /// Tells the peer that this is the end, if that takes no waiting.
    void sayGoodbye();

    /// As in Link.
    QByteArray peerKey() const;
    bool peerIsCertified() const;

private:
    Status statusAfterFailure(int returned);

    std::unique_ptr<ssl_st, void (*)(ssl_st*)> m_ssl;
    bool m_ended = false;
};

} // namespace sotto::server
