#include "client/core/environment.h"
#include "client/core/network.h"

#include <QNetworkProxy>
#include <QSslConfiguration>
#include <QSslKey>
#include <QSslSocket>
#include <QTimer>

namespace sotto::core {
namespace {

/// Qt copies what it reads several times. A piece of this size stays in the processor's cache meanwhile.
constexpr qint64 SocketReadSize = qint64{256} * 1024;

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

class TlsWire final : public Wire {
public:
    TlsWire(const protocol::ServerAddress& address, const Credentials& credentials) {
        m_socket.setReadBufferSize(SocketReadSize);
        connect(&m_socket, &QSslSocket::encrypted, this, &Wire::secured);
        connect(&m_socket, &QSslSocket::readyRead, this, &Wire::readable);
        connect(&m_socket, &QSslSocket::encryptedBytesWritten, this, &Wire::wrote);
        // Queued, because connecting can fail at once, before the owner listens.
        connect(
            &m_socket, &QSslSocket::errorOccurred, this,
            [this, address] { Q_EMIT failed(connectionError(m_socket, address)); }, Qt::QueuedConnection);
        connectVerified(m_socket, address, credentials);
    }

    void write(const QByteArray& bytes) override {
        if (m_socket.state() == QAbstractSocket::ConnectedState)
            m_socket.write(bytes);
    }

    void readInto(QByteArray& input) override {
        const qsizetype kept = input.size();
        input.resize(kept + m_socket.bytesAvailable());
        input.resize(kept + std::max<qint64>(m_socket.read(input.data() + kept, input.size() - kept), 0));
    }

    qint64 backlog() const override { return m_socket.bytesToWrite() + m_socket.encryptedBytesToWrite(); }
    QHostAddress peerAddress() const override { return m_socket.peerAddress(); }

    void hangUp() override {
        m_socket.disconnect(this);
        m_socket.flush();
        m_socket.abort();
    }

private:
    QSslSocket m_socket;
};

class TlsNetwork final : public Network {
public:
    std::unique_ptr<Wire> dial(const protocol::ServerAddress& address,
                               const Credentials& credentials) const override {
        return std::make_unique<TlsWire>(address, credentials);
    }

    void fetchAuthority(QObject& owner, const crypto::Provider& crypto,
                        const protocol::ServerAddress& address, const crypto::Digest& hash,
                        std::chrono::milliseconds timeout, Callback<QByteArray> done) const override;

    bool isThreadSafe() const override { return true; }
};

void TlsNetwork::fetchAuthority(QObject& owner, const crypto::Provider& crypto,
                                const protocol::ServerAddress& address, const crypto::Digest& hash,
                                std::chrono::milliseconds timeout, Callback<QByteArray> done) const {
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

} // namespace

const Network& tlsNetwork() {
    static const TlsNetwork network;
    return network;
}

} // namespace sotto::core
