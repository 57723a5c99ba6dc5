#pragma once

#include "common/protocol/relay.h"
#include "common/protocol/requests.h"
#include "profiling/relay/tls_client.h"

#include <deque>

namespace sotto::bench {

/// Speaks the wire protocol and nothing more, for the relay benchmark and the server's tests. What it sends
/// is queued until it waits for something. A wait throws Failure if the connection ends or Patience runs out.
class RawClient {
public:
    struct Delivery {
        std::uint64_t handle = 0;
        QByteArray envelope;

        QByteArray content() const { return envelope.sliced(protocol::EnvelopeHeader::Size); }
    };

    explicit RawClient(quint16 port, const ClientCredential& credential = {}, Loopback family = Loopback::V4)
        : tls(port, credential, family) {}

    /// Gives the request's id.
    QString request(QLatin1StringView op, const QJsonObject& fields = {});
    QJsonObject awaitReply(const QString& id);
    bool hasReply(const QString& id) const { return m_replies.contains(id); }
    QJsonObject ask(QLatin1StringView op, const QJsonObject& fields = {}) {
        return awaitReply(request(op, fields));
    }
    /// As ask(), but an error in the reply throws too.
    QJsonObject require(QLatin1StringView op, const QJsonObject& fields = {});

    void hello();
    /// Says hello first.
    protocol::LoginReply logIn(const QJsonObject& fields = {});

    /// Sends `content` from the device that logged in. `options` gives the flags and the list number.
    protocol::EnvelopeId send(const protocol::DeviceAddress& to, ByteView content,
                              protocol::SendFrame options = {1});
    void acknowledge(std::uint64_t handle) { tls.queue(protocol::AckFrame{{handle}}.encode()); }
    /// Returns when the Pong has come.
    void ping();

    protocol::SendStatus nextStatus();
    Delivery nextDelivery();
    QJsonObject nextEvent();
    /// False if the server keeps the connection open.
    bool awaitClose();

    /// Sorts the frames in tls.input into the queues below.
    void parseInput();
    void waitUntil(const std::function<bool()>& condition);

    TlsClient tls;
    protocol::DeviceAddress address;
    protocol::Mark mark;
    std::deque<protocol::StoredFrame::Answer> answers;
    std::deque<Delivery> deliveries;
    std::deque<QJsonObject> events;
    /// The bodies of Chunk frames.
    QByteArrayList chunks;

private:
    void take(const protocol::Frame& frame);

    QHash<QString, QJsonObject> m_replies;
    std::uint64_t m_lastId = 0;
    int m_pongs = 0;
};

} // namespace sotto::bench
