#include "profiling/tls/handshake.h"

#include "profiling/harness/suite.h"

#include <openssl/x509v3.h>
#include <sys/socket.h>

#include <future>

namespace sotto::bench {
namespace {

using crypto::openssl::Handle;
using crypto::openssl::Key;
using Certificate = Handle<X509, X509_free>;

constexpr const char* ServerName = "server.sotto.invalid";

class Stopwatch {
public:
    /// Milliseconds since the last lap.
    double lap() {
        const auto now = std::chrono::steady_clock::now();
        return std::chrono::duration<double, std::milli>(now - std::exchange(m_start, now)).count();
    }

private:
    std::chrono::steady_clock::time_point m_start = std::chrono::steady_clock::now();
};

/// Without an `issuer` it is a CA's own.
Certificate certify(const Key& key, const char* name, const X509* issuer) {
    Certificate certificate(X509_new());
    X509* made = certificate.get();
    const Handle<X509_EXTENSION, X509_EXTENSION_free> role(
        X509V3_EXT_conf_nid(nullptr, nullptr, NID_basic_constraints,
                            issuer == nullptr ? "critical,CA:TRUE" : "critical,CA:FALSE"));
    ensure(made && role && X509_set_version(made, X509_VERSION_3) == 1 &&
               ASN1_INTEGER_set(X509_get_serialNumber(made), issuer == nullptr ? 1 : 2) == 1 &&
               X509_gmtime_adj(X509_getm_notBefore(made), -3600) &&
               X509_gmtime_adj(X509_getm_notAfter(made), 3600) &&
               X509_NAME_add_entry_by_txt(X509_get_subject_name(made), "CN", MBSTRING_ASC, unsignedData(name),
                                          -1, -1, 0) == 1 &&
               X509_set_issuer_name(made, X509_get_subject_name(issuer == nullptr ? made : issuer)) == 1 &&
               X509_set_pubkey(made, key.get()) == 1 && X509_add_ext(made, role.get(), -1) == 1 &&
               X509_sign(made, key.get(), EVP_sha256()) > 0,
           "Cannot make a certificate.");
    return certificate;
}

int timedValidation(X509_STORE_CTX* chain, void* milliseconds) {
    Stopwatch watch;
    const int valid = X509_verify_cert(chain);
    *static_cast<double*>(milliseconds) = watch.lap();
    return valid;
}

} // namespace

TlsPair::Context TlsPair::makeContext(const SSL_METHOD* method) {
    Context context(SSL_CTX_new(method));
    ensure(context && SSL_CTX_set_min_proto_version(context.get(), TLS1_3_VERSION) == 1 &&
               SSL_CTX_set_ciphersuites(context.get(), "TLS_AES_256_GCM_SHA384") == 1 &&
               SSL_CTX_set1_groups_list(context.get(), "X25519") == 1 &&
               SSL_CTX_set_num_tickets(context.get(), 0) == 1,
           "Cannot set up TLS.");
    return context;
}

TlsPair::TlsPair(unsigned rsaBits)
    : m_server(makeContext(TLS_server_method())), m_client(makeContext(TLS_client_method())) {
    // One key for both certificates: it costs the handshake the same, and takes half as long to make.
    const Key key(rsaBits == 0 ? EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256")
                               : EVP_PKEY_Q_keygen(nullptr, nullptr, "RSA", std::size_t{rsaBits}));
    ensure(key != nullptr, "Cannot make a key.");
    const Certificate authority = certify(key, "Benchmark CA", nullptr);
    const Certificate own = certify(key, ServerName, authority.get());
    ensure(SSL_CTX_use_certificate(m_server.get(), own.get()) == 1 &&
               SSL_CTX_add1_chain_cert(m_server.get(), authority.get()) == 1 &&
               SSL_CTX_use_PrivateKey(m_server.get(), key.get()) == 1 &&
               X509_STORE_add_cert(SSL_CTX_get_cert_store(m_client.get()), authority.get()) == 1 &&
               X509_VERIFY_PARAM_set1_host(SSL_CTX_get0_param(m_client.get()), ServerName, 0) == 1,
           "Cannot load the certificates.");
    SSL_CTX_set_verify(m_client.get(), SSL_VERIFY_PEER, nullptr);
}

HandshakeTimes TlsPair::connect(std::chrono::microseconds roundTrip) {
    const bool throughProxy = roundTrip > 0us;
    auto served = std::async(std::launch::async, [this] { serveOne(); });
    auto relayed = std::async(std::launch::async, [=, this] {
        if (!throughProxy)
            return;
        const server::Descriptor onward = dialLoopback(m_serverPort.port());
        relayWithDelay(m_proxyPort.accept(), onward, roundTrip);
    });
    const HandshakeTimes times = dial(throughProxy ? m_proxyPort.port() : m_serverPort.port(), throughProxy);
    relayed.get();
    served.get();
    return times;
}

void TlsPair::serveOne() const {
    const Handle<SSL, SSL_free> session(SSL_new(m_server.get()));
    const server::Descriptor socket = m_serverPort.accept();
    ensure(session && SSL_set_fd(session.get(), socket.get()) == 1 && SSL_accept(session.get()) == 1,
           "The server's handshake failed.");
}

HandshakeTimes TlsPair::dial(quint16 port, bool throughProxy) {
    HandshakeTimes times;
    SSL_CTX_set_cert_verify_callback(m_client.get(), timedValidation, &times.validation);
    const Handle<SSL, SSL_free> session(SSL_new(m_client.get()));
    Stopwatch watch;
    const server::Descriptor socket = dialLoopback(port);
    char greeting = 0;
    ensure(!throughProxy || ::recv(socket.get(), &greeting, 1, 0) == 1, "The proxy did not answer.");
    times.connection = watch.lap();
    ensure(session && SSL_set_fd(session.get(), socket.get()) == 1 && SSL_connect(session.get()) == 1,
           "The client's handshake failed.");
    times.handshake = watch.lap();
    return times;
}

} // namespace sotto::bench
