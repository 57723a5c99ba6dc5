#include "client/core/connection.h"

#include "common/protocol/requests.h"

namespace sotto::core {
namespace {

using protocol::FrameType;

/// Qt copies what it reads several times. A piece of this size stays in the processor's cache meanwhile.
constexpr qint64 SocketReadSize = qint64{256} * 1024;

} // namespace

void Connection::Release::operator()(Connection* connection) const {
    connection->stop();
    connection->deleteLater();
}

Connection::Pointer Connection::open(QObject& parent, const protocol::ServerAddress& address,
                                     const Credentials& credentials, std::chrono::milliseconds patience) {
    Pointer connection(new Connection(parent, address));
    connection->m_silence.start(patience);
    connectVerified(connection->m_socket, address, credentials);
    return connection;
}

Connection::Connection(QObject& parent, protocol::ServerAddress address)
    : QObject(&parent), m_address(std::move(address)) {
    m_socket.setReadBufferSize(SocketReadSize);
    connect(&m_socket, &QSslSocket::encrypted, this, &Connection::greet);
    connect(&m_socket, &QSslSocket::readyRead, this, &Connection::readFrames);
    connect(&m_socket, &QSslSocket::encryptedBytesWritten, this, &Connection::wrote);
    // Queued, because connecting can fail at once, before the owner listens.
    connect(
        &m_socket, &QSslSocket::errorOccurred, this,
        [this] {
            close(m_opened ? Error{ErrorCode::Disconnected, {}} : connectionError(m_socket, m_address));
        },
        Qt::QueuedConnection);
    connect(&m_ping, &QTimer::timeout, this, [this] { send(protocol::encodeFrame(FrameType::Ping)); });
    connect(&m_silence, &QTimer::timeout, this,
            [this] { close({ErrorCode::Unreachable, m_address.toString()}); });
}

Connection::~Connection() {
    stop();
}

void Connection::greet() {
    const QJsonObject hello{{u"versions"_s, QJsonArray{protocol::ProtocolVersion}}};
    request(protocol::op::Hello, hello, [this](const Result<QJsonObject>& reply) {
        if (!reply || reply->value("version"_L1) != protocol::ProtocolVersion) {
            close(reply ? Error{ErrorCode::UnsupportedVersion, {}} : reply.error());
            return;
        }
        m_opened = true;
        m_silence.start(protocol::SilenceLimit);
        m_ping.start(protocol::PingInterval);
        Q_EMIT opened();
    });
}

void Connection::request(QLatin1StringView op, const QJsonObject& fields, Callback<QJsonObject> done) {
    const QString id = QString::number(++m_lastRequest);
    m_requests.emplace(id, std::move(done));
    send(protocol::requestFrame(id, op, fields));
}

void Connection::send(const QByteArray& frame) {
    if (!m_stopped && m_socket.state() == QAbstractSocket::ConnectedState)
        m_socket.write(frame);
}

void Connection::readFrames() {
    m_silence.start();
    Q_EMIT heard();
    QByteArray input = std::exchange(m_input, {});
    const qsizetype kept = input.size();
    input.resize(kept + m_socket.bytesAvailable());
    input.resize(kept + std::max<qint64>(m_socket.read(input.data() + kept, input.size() - kept), 0));
    ByteView rest = input;
    while (!m_stopped) {
        const auto next = protocol::peekFrame(rest, protocol::MaxFrameSize);
        if (!next) {
            close(next.error());
            return;
        }
        const std::optional<protocol::Frame>& frame = *next;
        if (!frame)
            break;
        rest = rest.sliced(frame->wireSize());
        if (frame->type == FrameType::Reply)
            handleReply(frame->body);
        else if (frame->type != FrameType::Pong)
            Q_EMIT received(*frame);
    }
    m_input = rest.toByteArray();
}

void Connection::handleReply(ByteView body) {
    const QJsonObject reply = protocol::parseJsonObject(body).value_or(QJsonObject());
    const auto request = m_requests.extract(reply["id"_L1].toString());
    if (request.empty())
        close({ErrorCode::Malformed, {}});
    else
        request.mapped()(protocol::replyResult(reply));
}

void Connection::close(const Error& cause) {
    if (m_stopped)
        return;
    stop();
    Q_EMIT closed(cause);
    for (const auto& [id, done] : std::exchange(m_requests, {}))
        done(ErrorCode::Disconnected);
}

void Connection::stop() {
    if (std::exchange(m_stopped, true))
        return;
    m_ping.stop();
    m_silence.stop();
    m_socket.disconnect(this);
    m_socket.flush();
    m_socket.abort();
}

} // namespace sotto::core
