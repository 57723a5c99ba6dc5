#include "server/net/tls_socket.h"

#include "common/protocol/server_address.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

namespace sotto::server {
namespace {

using CertificatePtr = std::unique_ptr<X509, decltype(&X509_free)>;

constexpr qsizetype MaxReadPerCall = qsizetype{64} * 1024;
/// Room for a device's certificate and the CA's, many times over.
constexpr long MaxClientChainSize = 8192;

CertificatePtr parseCertificate(ByteView der) {
    const std::uint8_t* cursor = unsignedData(der);
    return {d2i_X509(nullptr, &cursor, der.size()), X509_free};
}

bool installCredential(SSL_CTX* context, const crypto::CertificateAuthority& authority) {
    const crypto::Credential credential = authority.issueServer(protocol::ServerPeerName);
    const CertificatePtr own = parseCertificate(credential.certificate);
    const CertificatePtr root = parseCertificate(authority.certificate());
    const std::uint8_t* cursor = unsignedData(credential.privateKey.view());
    const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(
        d2i_PrivateKey(EVP_PKEY_EC, nullptr, &cursor, credential.privateKey.size()), EVP_PKEY_free);
    return own && root && SSL_CTX_use_certificate(context, own.get()) == 1 &&
           SSL_CTX_use_PrivateKey(context, key.get()) == 1 &&
           SSL_CTX_add1_chain_cert(context, root.get()) == 1 &&
           X509_STORE_add_cert(SSL_CTX_get_cert_store(context), root.get()) == 1;
}

/// OpenSSL would keep the client's expanded ML-KEM key for as long as the connection.
void emptyKeyShare(const SSL* ssl, int where, int /*value*/) {
    EVP_PKEY* share = nullptr;
    if (where != SSL_CB_HANDSHAKE_DONE ||
        SSL_get_peer_tmp_key(const_cast<SSL*>(ssl), static_cast<void*>(&share)) != 1)
        return;
    EVP_PKEY_set_type(share, EVP_PKEY_X25519);
    EVP_PKEY_free(share);
}

bool configure(SSL_CTX* context) {
    SSL_CTX_set_info_callback(context, emptyKeyShare);
    // An idle connection holds no buffers, and a record takes one system call to read.
    SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS | SSL_MODE_ENABLE_PARTIAL_WRITE |
                                  SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
    SSL_CTX_set_read_ahead(context, 1);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_options(context, SSL_OP_NO_TICKET);
    SSL_CTX_set_max_cert_list(context, MaxClientChainSize);
    // The handshake still proves that the peer holds the certificate's key.
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
    SSL_CTX_set_cert_verify_callback(context, [](X509_STORE_CTX*, void*) { return 1; }, nullptr);
    return SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION) == 1 &&
           SSL_CTX_set_ciphersuites(context, "TLS_AES_256_GCM_SHA384") == 1 &&
           // The classical ones let a client of protocol 1 learn that it needs an update.
           SSL_CTX_set1_groups_list(context, "X25519MLKEM768/X25519:P-256:P-384") == 1 &&
           SSL_CTX_set_num_tickets(context, 0) == 1;
}

} // namespace

Result<TlsContext> TlsContext::create(const crypto::CertificateAuthority& authority) {
    const std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
    if (!context || !configure(context.get()) || !installCredential(context.get(), authority)) {
        const QString reason = QString::fromLatin1(ERR_reason_error_string(ERR_get_error()));
        return Error{ErrorCode::CryptoUnavailable,
                     u"OpenSSL cannot set up TLS 1.3 (%1). Check its configuration."_s.arg(reason)};
    }
    return TlsContext(context);
}

TlsSocket::TlsSocket(const TlsContext& context, int descriptor)
    : m_ssl(SSL_new(context.m_context.get()), SSL_free),
      m_ended(!m_ssl || SSL_set_fd(m_ssl.get(), descriptor) != 1) {
    if (!m_ended)
        SSL_set_accept_state(m_ssl.get());
}

TlsSocket::Status TlsSocket::read(QByteArray& input) {
    if (m_ended)
        return Status::Ended;
    std::array<char, SSL3_RT_MAX_PLAIN_LENGTH> record; // NOLINT(*-member-init): SSL_read fills it
    for (qsizetype total = 0; total < MaxReadPerCall;) {
        // SSL_get_error() would take any error left on this thread for one of this connection.
        if (ERR_peek_error() != 0)
            ERR_clear_error();
        const int size = SSL_read(m_ssl.get(), record.data(), record.size());
        if (size <= 0)
            return statusAfterFailure(size);
        input.append(record.data(), size);
        total += size;
        if (SSL_has_pending(m_ssl.get()) == 0)
            return Status::AwaitsInput;
    }
    return Status::HasMore;
}

TlsSocket::Status TlsSocket::write(ByteView& output) {
    while (!m_ended && !output.isEmpty()) {
        if (ERR_peek_error() != 0)
            ERR_clear_error();
        const int size = SSL_write(m_ssl.get(), output.data(), static_cast<int>(output.size()));
        if (size <= 0)
            return statusAfterFailure(size);
        output = output.sliced(size);
    }
    return m_ended ? Status::Ended : Status::AwaitsInput;
}

void TlsSocket::sayGoodbye() {
    if (!m_ended && SSL_is_init_finished(m_ssl.get()) == 1)
        SSL_shutdown(m_ssl.get());
}

QByteArray TlsSocket::peerKey() const {
    const X509* certificate = SSL_get0_peer_certificate(m_ssl.get());
    ASN1_OBJECT* algorithm = nullptr;
    const unsigned char* key = nullptr;
    int size = 0;
    if (certificate == nullptr ||
        X509_PUBKEY_get0_param(&algorithm, &key, &size, nullptr, X509_get_X509_PUBKEY(certificate)) != 1 ||
        OBJ_obj2nid(algorithm) != NID_rsaEncryption)
        return {};
    return ByteView(key, size).toByteArray();
}

bool TlsSocket::peerIsCertified() const {
    X509* certificate = SSL_get0_peer_certificate(m_ssl.get());
    X509_STORE* trusted = SSL_CTX_get_cert_store(SSL_get_SSL_CTX(m_ssl.get()));
    const std::unique_ptr<X509_STORE_CTX, decltype(&X509_STORE_CTX_free)> check(X509_STORE_CTX_new(),
                                                                                X509_STORE_CTX_free);
    if (certificate == nullptr || !check ||
        X509_STORE_CTX_init(check.get(), trusted, certificate, nullptr) != 1)
        return false;
    X509_STORE_CTX_set_flags(check.get(), X509_V_FLAG_NO_CHECK_TIME);
    return X509_STORE_CTX_set_purpose(check.get(), X509_PURPOSE_SSL_CLIENT) == 1 &&
           X509_verify_cert(check.get()) == 1;
}

TlsSocket::Status TlsSocket::statusAfterFailure(int returned) {
    switch (SSL_get_error(m_ssl.get(), returned)) {
    case SSL_ERROR_WANT_READ: return Status::AwaitsInput;
    case SSL_ERROR_WANT_WRITE: return Status::AwaitsRoom;
    default:
        ERR_clear_error();
        m_ended = true;
        return Status::Ended;
    }
}

} // namespace sotto::server
