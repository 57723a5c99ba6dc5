#include "client/core/tls_socket.h"

#include <QNetworkProxy>
#include <QSslConfiguration>
#include <QSslKey>
#include <QTimer>

namespace sotto::core {
namespace {

void startTls(QSslSocket& socket, const protocol::ServerAddress& address, QSslConfiguration configuration) {
    configuration.setProtocol(QSsl::TlsV1_3);
    configuration.setBackendConfigurationOption("Ciphersuites", "TLS_AES_256_GCM_SHA384"_ba);
    // OpenSSL 3.5 offers a post-quantum hybrid first. Before that, the cheapest key share is as good as any.
    if (QSslSocket::sslLibraryVersionNumber() < 0x30500000)
        configuration.setBackendConfigurationOption("Groups", "X25519:P-256:P-384"_ba);
    socket.setSslConfiguration(configuration);
    socket.setProxy(QNetworkProxy::NoProxy);
    QObject::connect(&socket, &QSslSocket::connected, &socket,
                     [&socket] { socket.setSocketOption(QAbstractSocket::LowDelayOption, 1); });
    socket.connectToHostEncrypted(address.host, address.port, protocol::ServerPeerName);
}

} // namespace

void connectVerified(QSslSocket& socket, const protocol::ServerAddress& address,
                     const Credentials& credentials) {
    QSslConfiguration configuration;
    configuration.setPeerVerifyMode(QSslSocket::VerifyPeer);
    configuration.setCaCertificates({QSslCertificate(credentials.authority, QSsl::Der)});
    if (!credentials.certificate.isEmpty()) {
        const ByteView key = credentials.privateKey;
        configuration.setLocalCertificate(QSslCertificate(credentials.certificate, QSsl::Der));
        configuration.setPrivateKey(
            QSslKey(QByteArray::fromRawData(key.data(), key.size()), QSsl::Rsa, QSsl::Der));
    }
    startTls(socket, address, configuration);
}

Error connectionError(const QSslSocket& socket, const protocol::ServerAddress& address) {
    if (socket.error() == QAbstractSocket::SslHandshakeFailedError)
        return {ErrorCode::WrongServer, address.toString()};
    return {ErrorCode::Unreachable, address.toString()};
}

void fetchAuthority(QObject& owner, const crypto::Provider& crypto, const protocol::ServerAddress& address,
                    const crypto::Digest& hash, std::chrono::milliseconds timeout,
                    Callback<QByteArray> done) {
    auto* socket = new QSslSocket(&owner);
    auto* timer = new QTimer(socket);
    const auto finish = [socket, timer, &owner, done = std::move(done)](const Result<QByteArray>& result) {
        timer->stop();
        socket->disconnect(timer);
        QTimer::singleShot(0, &owner, [socket, done, result] {
            delete socket;
            done(result);
        });
    };

    QObject::connect(socket, &QSslSocket::encrypted, timer, [=, &crypto] {
        for (const QSslCertificate& certificate : socket->peerCertificateChain()) {
            if (crypto.sha256({certificate.toDer()}) == hash) {
                finish(certificate.toDer());
                return;
            }
        }
        finish(Error{ErrorCode::WrongServer, address.toString()});
    });
    QObject::connect(socket, &QSslSocket::errorOccurred, timer,
                     [=] { finish(connectionError(*socket, address)); });
    QObject::connect(timer, &QTimer::timeout, timer,
                     [=] { finish(Error{ErrorCode::Unreachable, address.toString()}); });
    timer->start(timeout);

    QSslConfiguration configuration;
    configuration.setPeerVerifyMode(QSslSocket::VerifyNone);
    configuration.setCaCertificates({});
    startTls(*socket, address, configuration);
}

} // namespace sotto::core
