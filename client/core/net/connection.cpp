#include "client/core/net/connection.h"

#include "common/protocol/requests.h"

namespace sotto::core {

using protocol::FrameType;

void Connection::Release::operator()(Connection* connection) const {
    connection->stop();
    connection->deleteLater();
}

Connection::Pointer Connection::open(QObject& parent, const Network& network,
                                     const protocol::ServerAddress& address, const Credentials& credentials,
                                     std::chrono::milliseconds patience) {
    Pointer connection(new Connection(parent, network.dial(address, credentials), address));
    connection->m_silence.start(patience);
    return connection;
}

Connection::Connection(QObject& parent, std::unique_ptr<Wire> wire, protocol::ServerAddress address)
    : QObject(&parent), m_address(std::move(address)), m_wire(std::move(wire)) {
    connect(m_wire.get(), &Wire::secured, this, &Connection::greet);
    connect(m_wire.get(), &Wire::readable, this, &Connection::readFrames);
    connect(m_wire.get(), &Wire::wrote, this, &Connection::wrote);
    connect(m_wire.get(), &Wire::failed, this,
            [this](const Error& cause) { close(m_opened ? Error{ErrorCode::Disconnected, {}} : cause); });
    connect(&m_ping, &QTimer::timeout, this, [this] { send(protocol::encodeFrame(FrameType::Ping)); });
    connect(&m_silence, &QTimer::timeout, this,
            [this] { close({ErrorCode::Unreachable, m_address.toString()}); });
}

Connection::~Connection() {
    stop();
}

void Connection::greet() {
    // It offers the older one only to learn that it is the server that needs an update.
    const QJsonObject hello{{u"versions"_s, QJsonArray{protocol::ProtocolVersion, 1}}};
    request(protocol::op::Hello, hello, [this](const Result<QJsonObject>& reply) {
        if (!reply || reply->value("version"_L1) != protocol::ProtocolVersion) {
            close(reply ? Error{ErrorCode::ServerOutdated, {}} : reply.error());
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
    if (!m_stopped)
        m_wire->write(frame);
}

void Connection::readFrames() {
    m_silence.start();
    Q_EMIT heard();
    QByteArray input = std::exchange(m_input, {});
    m_wire->readInto(input);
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
    // Qt reports every few KiB, so a copy of the unfinished frame here would cost more than decrypting it.
    input.remove(0, input.size() - rest.size());
    m_input = std::move(input);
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
    m_wire->disconnect(this);
    m_wire->hangUp();
}

} // namespace sotto::core
