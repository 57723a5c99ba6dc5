#pragma once

#include "client/core/model/network.h"
#include "common/protocol/frame.h"

#include <QJsonObject>
#include <QTimer>

#include <map>

namespace sotto::core {

/// One connection to the server, from the handshake to its end: frames, requests and the heartbeat.
class Connection : public QObject {
    Q_OBJECT

public:
    /// Deletes from the event loop, so that a handler of one of the connection's signals may let go of it.
    struct Release {
        void operator()(Connection* connection) const;
    };
    using Pointer = std::unique_ptr<Connection, Release>;

    /// It fails if the server is silent for `patience` before the connection has opened.
    static Pointer open(QObject& parent, const Network& network, const protocol::ServerAddress& address,
                        const Credentials& credentials, std::chrono::milliseconds patience);
    ~Connection() override;

    // After opened().
    void request(QLatin1StringView op, const QJsonObject& fields, Callback<QJsonObject> done);
    void send(const QByteArray& frame);
    /// The bytes that were sent and are still in this process.
    qint64 backlog() const { return m_wire->backlog(); }
    QHostAddress peerAddress() const { return m_wire->peerAddress(); }

    /// Emits closed() and then fails the open requests with Disconnected.
    void close(const Error& cause);

Q_SIGNALS:
    /// The server is authentic and speaks our version.
    void opened();
    /// Any frame but a reply or a pong. Its body is valid during the call.
    void received(const sotto::protocol::Frame& frame);
    void heard();
    /// The backlog has shrunk.
    void wrote();
    void closed(const sotto::Error& cause);

private:
    Connection(QObject& parent, std::unique_ptr<Wire> wire, protocol::ServerAddress address);

    void greet();
    void readFrames();
    void handleReply(ByteView body);
    void stop();

    protocol::ServerAddress m_address;
    std::unique_ptr<Wire> m_wire;
    QTimer m_ping;
    QTimer m_silence;
    QByteArray m_input;
    std::map<QString, Callback<QJsonObject>> m_requests;
    quint64 m_lastRequest = 0;
    bool m_opened = false;
    bool m_stopped = false;
};

} // namespace sotto::core
