#include "client/core/model/environment.h"
#include "client/core/model/network.h"
#include "client/core/net/proxy_setting.h"
#include "client/core/net/tls_race.h"
#include "common/net/proxy.h"

#include <QSslKey>

namespace sotto::core {
namespace {

/// Qt copies what it reads several times. A piece of this size stays in the processor's cache meanwhile.
constexpr qint64 SocketReadSize = qint64{256} * 1024;

QSslConfiguration tlsConfiguration(QSslSocket::PeerVerifyMode mode,
                                   const QList<QSslCertificate>& authorities) {
    QSslConfiguration configuration;
    configuration.setPeerVerifyMode(mode);
    configuration.setCaCertificates(authorities);
    configuration.setProtocol(QSsl::TlsV1_3);
    configuration.setBackendConfigurationOption("Ciphersuites", "TLS_AES_256_GCM_SHA384"_ba);
    // Every server of protocol 2 takes the first. With the second, an older one can say that it is older.
    configuration.setBackendConfigurationOption("Groups", "X25519MLKEM768:X25519"_ba);
    return configuration;
}

QSslConfiguration tlsConfiguration(const Credentials& credentials) {
    QSslConfiguration configuration =
        tlsConfiguration(QSslSocket::VerifyPeer, {QSslCertificate(credentials.authority, QSsl::Der)});
    // Otherwise Qt lets Windows fetch the issuer that a false certificate names, past any proxy.
    configuration.setHandshakeMustInterruptOnError(true);
    if (!credentials.certificate.isEmpty()) {
        const ByteView key = credentials.privateKey;
        configuration.setLocalCertificate(QSslCertificate(credentials.certificate, QSsl::Der));
        configuration.setPrivateKey(
            QSslKey(QByteArray::fromRawData(key.data(), key.size()), QSsl::Rsa, QSsl::Der));
    }
    return configuration;
}

class TlsWire final : public Wire {
public:
    TlsWire(const protocol::ServerAddress& address, const QString& proxyChoice,
            const Credentials& credentials)
        : m_race(address, proxyChoice, tlsConfiguration(credentials),
                 {[](const QSslSocket&) { return true; },
                  [this, address](std::unique_ptr<QSslSocket> socket) { adopt(std::move(socket), address); },
                  [this](const Error& cause) { Q_EMIT failed(cause); }}) {}

    void write(const QByteArray& bytes) override {
        if (m_socket && m_socket->state() == QAbstractSocket::ConnectedState)
            m_socket->write(bytes);
    }

    void readInto(QByteArray& input) override {
        if (!m_socket)
            return;
        const qsizetype kept = input.size();
        input.resize(kept + m_socket->bytesAvailable());
        input.resize(kept + std::max<qint64>(m_socket->read(input.data() + kept, input.size() - kept), 0));
    }

    qint64 backlog() const override {
        return m_socket ? m_socket->bytesToWrite() + m_socket->encryptedBytesToWrite() : 0;
    }

    QHostAddress peerAddress() const override {
        const bool isDirect = m_socket && m_socket->proxy().type() == QNetworkProxy::NoProxy;
        return isDirect ? m_socket->peerAddress() : QHostAddress();
    }

    void hangUp() override {
        m_race.cancel();
        if (!m_socket)
            return;
        m_socket->disconnect(this);
        m_socket->flush();
        m_socket->abort();
    }

private:
    void adopt(std::unique_ptr<QSslSocket> socket, const protocol::ServerAddress& address) {
        m_socket = std::move(socket);
        m_socket->setReadBufferSize(SocketReadSize);
        connect(m_socket.get(), &QSslSocket::readyRead, this, &Wire::readable);
        connect(m_socket.get(), &QSslSocket::encryptedBytesWritten, this, &Wire::wrote);
        connect(
            m_socket.get(), &QSslSocket::errorOccurred, this,
            [this, address] { Q_EMIT failed(connectionError(*m_socket, address)); }, Qt::QueuedConnection);
        Q_EMIT secured();
    }

    /// Null until the race is won.
    std::unique_ptr<QSslSocket> m_socket;
    TlsRace m_race;
};

class TlsNetwork final : public Network {
public:
    explicit TlsNetwork(const ProxySetting* setting) : m_setting(setting) {}
    std::unique_ptr<Wire> dial(const protocol::ServerAddress& address,
                               const Credentials& credentials) const override {
        auto wire = std::make_unique<TlsWire>(address, proxyChoice(), credentials);
        if (m_setting != nullptr)
            QObject::connect(
                m_setting, &ProxySetting::changed, wire.get(),
                [open = wire.get()] { Q_EMIT open->failed({ErrorCode::Disconnected, {}}); },
                Qt::QueuedConnection);
        return wire;
    }

    void fetchAuthority(QObject& owner, const crypto::Provider& crypto,
                        const protocol::ServerAddress& address, const crypto::Digest& hash,
                        std::chrono::milliseconds timeout, Callback<QByteArray> done) const override;

    bool isThreadSafe() const override { return true; }

private:
    QString proxyChoice() const {
        return m_setting != nullptr ? m_setting->choice() : QString(net::SystemProxy);
    }

    const ProxySetting* m_setting;
};

void TlsNetwork::fetchAuthority(QObject& owner, const crypto::Provider& crypto,
                                const protocol::ServerAddress& address, const crypto::Digest& hash,
                                std::chrono::milliseconds timeout, Callback<QByteArray> done) const {
    auto* timer = new QTimer(&owner);
    const auto finish = [timer, &owner, done = std::move(done)](const Result<QByteArray>& result) {
        if (!timer->isActive())
            return;
        timer->stop();
        QTimer::singleShot(0, &owner, [timer, done, result] {
            delete timer;
            done(result);
        });
    };
    const auto authorityAt = [&crypto, hash](const QSslSocket& socket) {
        const QList<QSslCertificate> chain = socket.peerCertificateChain();
        if (hash == crypto::Digest())
            return chain.value(chain.size() - 1).toDer();
        for (const QSslCertificate& certificate : chain) {
            if (crypto.sha256({certificate.toDer()}) == hash)
                return certificate.toDer();
        }
        return QByteArray();
    };

    QObject::connect(timer, &QTimer::timeout, timer,
                     [=] { finish(Error{ErrorCode::Unreachable, address.toString()}); });
    timer->start(timeout);
    const TlsRace::Judge judge{[=](const QSslSocket& socket) { return !authorityAt(socket).isEmpty(); },
                               [=](std::unique_ptr<QSslSocket> socket) {
                                   finish(authorityAt(*socket));
                                   socket.release()->setParent(timer);
                               },
                               finish};
    (new TlsRace(address, proxyChoice(), tlsConfiguration(QSslSocket::VerifyNone, {}), judge))
        ->setParent(timer);
}

} // namespace

const Network& tlsNetwork() {
    static const TlsNetwork network(nullptr);
    return network;
}

std::unique_ptr<Network> tlsNetworkWith(const ProxySetting& setting) {
    return std::make_unique<TlsNetwork>(&setting);
}

} // namespace sotto::core
