#include "profiling/relay/tls_client.h"

#include "profiling/harness/suite.h"

#include <QtEndian>

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>

#include <csignal>

namespace sotto::bench {
namespace {

SSL_CTX* sharedClientContext() {
    static const std::shared_ptr<SSL_CTX> context = [] {
        std::ignore = std::signal(SIGPIPE, SIG_IGN);
        std::shared_ptr<SSL_CTX> made(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
        SSL_CTX_set_min_proto_version(made.get(), TLS1_3_VERSION);
        SSL_CTX_set_mode(made.get(), SSL_MODE_RELEASE_BUFFERS | SSL_MODE_ENABLE_PARTIAL_WRITE |
                                         SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER | SSL_MODE_NO_AUTO_CHAIN);
        // As Sotto's clients offer them. A system may prefer a slower group, which would drown out the
        // server's work.
        SSL_CTX_set1_groups_list(made.get(), "*X25519MLKEM768:*X25519");
        SSL_CTX_set_read_ahead(made.get(), 1);
        return made;
    }();
    return context.get();
}

template <typename Address>
server::Descriptor connectTo(int family, const Address& address) {
    server::Descriptor socket(::socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    if (!socket || ::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
        throw Failure(u"Cannot connect on loopback: %1."_s.arg(qt_error_string(errno)));
    const int on = 1;
    ::setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    ::fcntl(socket.get(), F_SETFL, O_NONBLOCK);
    return socket;
}

bool mustWait(const SSL* ssl, int returned) {
    const int error = SSL_get_error(ssl, returned);
    return error == SSL_ERROR_WANT_READ || error == SSL_ERROR_WANT_WRITE;
}

} // namespace

server::Descriptor connectToLoopback(quint16 port, Loopback family) {
    if (family == Loopback::V6)
        return connectTo(AF_INET6, sockaddr_in6{AF_INET6, qToBigEndian(port), 0, in6addr_loopback});
    return connectTo(AF_INET, sockaddr_in{AF_INET, qToBigEndian(port), {qToBigEndian(INADDR_LOOPBACK)}});
}

TlsClient::TlsClient(quint16 port, const ClientCredential& credential, Loopback family)
    : m_socket(connectToLoopback(port, family)), m_ssl(SSL_new(sharedClientContext()), SSL_free) {
    SSL* ssl = m_ssl.get();
    SSL_set_fd(ssl, m_socket.get());
    SSL_set_tlsext_host_name(ssl, "localhost");
    const auto& [certificate, key] = credential;
    ensure(certificate.isEmpty() ||
               (SSL_use_certificate_ASN1(ssl, unsignedData(certificate),
                                         static_cast<int>(certificate.size())) == 1 &&
                SSL_use_PrivateKey_ASN1(EVP_PKEY_RSA, ssl, unsignedData(key), key.size()) == 1),
           "OpenSSL refused the client's certificate or key.");
    ERR_clear_error();
    const QDeadlineTimer deadline(Patience);
    for (int result = SSL_connect(ssl); result != 1; result = SSL_connect(ssl))
        ensure(mustWait(ssl, result) && waitFor(POLLIN, deadline), "The TLS handshake failed.");
}

void TlsClient::flush() {
    while (!m_output.isEmpty()) {
        ERR_clear_error();
        const int sent = SSL_write(m_ssl.get(), m_output.constData(), static_cast<int>(m_output.size()));
        if (sent <= 0 && mustWait(m_ssl.get(), sent))
            return;
        m_output.remove(0, sent > 0 ? sent : m_output.size());
    }
}

void TlsClient::fill() {
    std::array<char, SSL3_RT_MAX_PLAIN_LENGTH> record; // NOLINT(*-member-init): SSL_read fills it
    for (bool more = m_open; more;) {
        ERR_clear_error();
        const int size = SSL_read(m_ssl.get(), record.data(), record.size());
        if (size > 0)
            input.append(record.data(), size);
        else
            m_open = mustWait(m_ssl.get(), size);
        more = size > 0 && SSL_has_pending(m_ssl.get()) == 1;
    }
}

bool TlsClient::exchange(QDeadlineTimer deadline) {
    flush();
    if (!m_open || !waitFor(m_output.isEmpty() ? POLLIN : POLLIN | POLLOUT, deadline))
        return false;
    fill();
    return true;
}

bool TlsClient::waitFor(short events, QDeadlineTimer deadline) const {
    pollfd watched{m_socket.get(), events, 0};
    int ready = -1;
    while (ready < 0)
        ready = ::poll(&watched, 1, static_cast<int>(deadline.remainingTime()));
    return ready > 0;
}

QByteArray TlsClient::group() const {
    return SSL_get0_group_name(m_ssl.get());
}

} // namespace sotto::bench
