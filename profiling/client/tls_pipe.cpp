#include "profiling/client/tls_pipe.h"

#include "common/crypto/certificates.h"
#include "profiling/harness/suite.h"
#include "profiling/relay/tls_client.h"

#include <QFile>
#include <QtEndian>

#include <fcntl.h>
#include <netinet/in.h>
#include <openssl/ssl.h>

#include <csignal>
#include <future>

namespace sotto::bench {
namespace {

constexpr int PipeBlock = 256 * 1024;
constexpr const char* PipeFailed = "Piping the file through TLS failed. Check the space in TMPDIR.";

/// One end of the pipe.
class PipeEnd {
public:
    PipeEnd(server::Descriptor socket, const crypto::Credential* serverCredential)
        : m_socket(std::move(socket)), m_context(SSL_CTX_new(TLS_method()), SSL_CTX_free),
          m_ssl(SSL_new(m_context.get()), SSL_free) {
        ::fcntl(m_socket.get(), F_SETFL, 0);
        SSL_set_fd(ssl(), m_socket.get());
        SSL_set_min_proto_version(ssl(), TLS1_3_VERSION);
        SSL_set_ciphersuites(ssl(), "TLS_AES_256_GCM_SHA384");
        // Unread tickets would turn the sender's close into a reset.
        SSL_set_num_tickets(ssl(), 0);
        SSL_set_read_ahead(ssl(), 1);
        SSL_set_default_read_buffer_len(ssl(), PipeBlock);
        if (serverCredential != nullptr) {
            const ByteView certificate = serverCredential->certificate;
            const ByteView key = serverCredential->privateKey.view();
            SSL_use_certificate_ASN1(ssl(), unsignedData(certificate), static_cast<int>(certificate.size()));
            SSL_use_PrivateKey_ASN1(EVP_PKEY_EC, ssl(), unsignedData(key), key.size());
        }
        ensure((serverCredential != nullptr ? SSL_accept(ssl()) : SSL_connect(ssl())) == 1, PipeFailed);
    }

    void sendFile(const QString& path) const {
        QFile file(path);
        ensure(file.open(QIODevice::ReadOnly | QIODevice::Unbuffered), PipeFailed);
        std::vector<char> block(PipeBlock);
        for (qint64 size = 0; (size = file.read(block.data(), PipeBlock)) > 0;)
            ensure(SSL_write(ssl(), block.data(), static_cast<int>(size)) == size, PipeFailed);
    }

    void receiveFile(const QString& path, qint64 size) const {
        QFile file(path);
        ensure(file.open(QIODevice::WriteOnly | QIODevice::Unbuffered), PipeFailed);
        std::vector<char> block(PipeBlock);
        for (qint64 left = size; left > 0; left -= PipeBlock) {
            const auto wanted = static_cast<int>(std::min<qint64>(left, PipeBlock));
            for (int filled = 0; filled < wanted;) {
                const int got = SSL_read(ssl(), &block[filled], wanted - filled);
                ensure(got > 0, PipeFailed);
                filled += got;
            }
            ensure(file.write(block.data(), wanted) == wanted, PipeFailed);
        }
        ensure(::fsync(file.handle()) == 0, PipeFailed);
    }

private:
    SSL* ssl() const { return m_ssl.get(); }

    server::Descriptor m_socket;
    std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> m_context;
    std::unique_ptr<SSL, decltype(&SSL_free)> m_ssl;
};

} // namespace

void pipeThroughTls(const QString& from, const QString& to) {
    std::ignore = std::signal(SIGPIPE, SIG_IGN);
    const server::Descriptor listener(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_in address{AF_INET, 0, {qToBigEndian(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    ensure(::bind(listener.get(), generic, length) == 0 && ::listen(listener.get(), 1) == 0 &&
               ::getsockname(listener.get(), generic, &length) == 0,
           PipeFailed);
    server::Descriptor outgoing = connectToLoopback(qFromBigEndian(address.sin_port));
    server::Descriptor incoming(::accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC));

    const crypto::Credential credential = crypto::CertificateAuthority::create().issueServer(u"pipe"_s);
    auto sender =
        std::async(std::launch::async, [&] { PipeEnd(std::move(outgoing), nullptr).sendFile(from); });
    PipeEnd(std::move(incoming), &credential).receiveFile(to, QFile(from).size());
    sender.get();
}

} // namespace sotto::bench
