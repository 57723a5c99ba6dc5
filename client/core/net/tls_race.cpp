#include "client/core/net/tls_race.h"

#include "common/net/proxy.h"

#include <QHostInfo>

namespace sotto::core {
namespace {

constexpr auto AttemptDelay = 250ms;
constexpr qsizetype MostAddresses = 16;

/// In the resolver's order, but with the two families taking turns.
QStringList interleaved(QList<QHostAddress> addresses) {
    for (qsizetype index = 1; index < addresses.size(); ++index) {
        const auto next = addresses.begin() + index;
        const auto other =
            std::find_if(next, addresses.end(), [last = std::prev(next)->protocol()](const auto& address) {
                return address.protocol() != last;
            });
        if (other != addresses.end())
            std::rotate(next, other, std::next(other));
    }
    QStringList hosts;
    for (const QHostAddress& address : addresses.mid(0, MostAddresses))
        hosts << address.toString();
    return hosts;
}

} // namespace

Error connectionError(const QSslSocket& socket, const protocol::ServerAddress& address) {
    if (socket.error() == QAbstractSocket::SslHandshakeFailedError)
        return {ErrorCode::WrongServer, address.toString()};
    if (socket.error() >= QAbstractSocket::ProxyConnectionRefusedError &&
        socket.error() <= QAbstractSocket::ProxyProtocolError)
        return {ErrorCode::ProxyFailed, net::addressOf(socket.proxy())};
    if (socket.error() == QAbstractSocket::ProxyAuthenticationRequiredError)
        return {ErrorCode::ProxyFailed, net::addressOf(socket.proxy())};
    return {ErrorCode::Unreachable, address.toString()};
}

TlsRace::TlsRace(protocol::ServerAddress address, const QString& proxyChoice,
                 const QSslConfiguration& configuration, Judge judge)
    : m_address(std::move(address)), m_configuration(configuration), m_judge(std::move(judge)),
      m_cause{ErrorCode::Unreachable, m_address.toString()} {
    m_stagger.setSingleShot(true);
    connect(&m_stagger, &QTimer::timeout, this, &TlsRace::startNext);
    const auto proxy = net::proxyFor(m_address, proxyChoice);
    if (!proxy) {
        m_cause = proxy.error();
        QTimer::singleShot(0, this, &TlsRace::giveUpIfNoneIsLeft);
        return;
    }
    m_proxy = *proxy;
    if (m_proxy.type() != QNetworkProxy::NoProxy || !QHostAddress(m_address.host).isNull())
        line({m_address.host});
    else
        QHostInfo::lookupHost(m_address.host, this,
                              [this](const QHostInfo& found) { line(interleaved(found.addresses())); });
}

void TlsRace::cancel() {
    m_isOver = true;
    for (const auto& socket : m_started)
        socket->abort();
}

void TlsRace::line(const QStringList& hosts) {
    m_waiting = hosts;
    startNext();
    giveUpIfNoneIsLeft();
}

void TlsRace::startNext() {
    if (m_isOver || m_waiting.isEmpty())
        return;
    QSslSocket* socket = m_started.emplace_back(std::make_unique<QSslSocket>()).get();
    m_running.insert(socket);
    socket->setSslConfiguration(m_configuration);
    socket->setProxy(m_proxy);
    connect(socket, &QSslSocket::connected, socket,
            [socket] { socket->setSocketOption(QAbstractSocket::LowDelayOption, 1); });
    connect(socket, &QSslSocket::encrypted, this, [this, socket] { handleSecured(*socket); });
    // Queued, because connecting can fail at once. The socket may be gone by then, if the race is over.
    connect(
        socket, &QSslSocket::errorOccurred, this,
        [this, socket] {
            if (!m_isOver)
                handleFailure(*socket, connectionError(*socket, m_address));
        },
        Qt::QueuedConnection);
    m_stagger.start(AttemptDelay);
    socket->connectToHostEncrypted(m_waiting.takeFirst(), m_address.port, protocol::ServerPeerName);
}

void TlsRace::handleSecured(QSslSocket& socket) {
    if (m_isOver)
        return;
    if (!m_judge.accepts(socket)) {
        handleFailure(socket, {ErrorCode::WrongServer, m_address.toString()});
        return;
    }
    const auto found = std::ranges::find(m_started, &socket, &std::unique_ptr<QSslSocket>::get);
    std::unique_ptr<QSslSocket> winner = std::move(*found);
    m_started.erase(found);
    winner->disconnect(this);
    cancel();
    m_judge.won(std::move(winner));
}

void TlsRace::handleFailure(QSslSocket& socket, const Error& cause) {
    if (!m_running.remove(&socket))
        return;
    if (cause.code != ErrorCode::Unreachable)
        m_cause = cause;
    startNext();
    giveUpIfNoneIsLeft();
}

void TlsRace::giveUpIfNoneIsLeft() {
    if (m_running.isEmpty() && !std::exchange(m_isOver, true))
        m_judge.lost(m_cause);
}

} // namespace sotto::core
