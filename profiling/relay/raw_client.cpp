#include "profiling/relay/raw_client.h"

#include "common/protocol/limits.h"
#include "profiling/harness/suite.h"

#include <QRandomGenerator>

namespace sotto::bench {
namespace {

using protocol::FrameType;

template <typename T>
T wellFormed(std::optional<T> parsed) {
    if (!parsed)
        throw Failure(u"The server sent a malformed frame."_s);
    return *std::move(parsed);
}

template <typename T>
T takeFirst(RawClient& client, std::deque<T>& queue) {
    client.waitUntil([&] { return !queue.empty(); });
    T first = std::move(queue.front());
    queue.pop_front();
    return first;
}

} // namespace

QString RawClient::request(QLatin1StringView op, const QJsonObject& fields) {
    QString id = QString::number(++m_lastId);
    tls.queue(protocol::requestFrame(id, op, fields));
    return id;
}

QJsonObject RawClient::awaitReply(const QString& id) {
    waitUntil([&] { return hasReply(id); });
    return m_replies.take(id);
}

QJsonObject RawClient::require(QLatin1StringView op, const QJsonObject& fields) {
    QJsonObject reply = ask(op, fields);
    if (reply.contains("error"_L1))
        throw Failure(u"The server refused %1: %2."_s.arg(op, reply.value("error"_L1).toString()));
    return reply;
}

void RawClient::hello() {
    require(protocol::op::Hello, {{u"versions"_s, QJsonArray{protocol::ProtocolVersion}}});
}

protocol::LoginReply RawClient::logIn(const QJsonObject& fields) {
    hello();
    auto reply = wellFormed(protocol::LoginReply::fromJson(require(protocol::op::Login, fields)));
    address = reply.address;
    mark = reply.mark;
    return reply;
}

protocol::EnvelopeId RawClient::send(const protocol::DeviceAddress& to, ByteView content,
                                     protocol::SendFrame options) {
    protocol::EnvelopeId id;
    qToBigEndian(QRandomGenerator::global()->generate64(), id.bytes.data());
    Writer writer(protocol::EnvelopeHeader::Size + content.size());
    protocol::EnvelopeHeader{id, address, to}.writeTo(writer);
    const QByteArray envelope = writer.raw(content).take();
    options.envelope = envelope;
    tls.queue(options.encode());
    return id;
}

void RawClient::ping() {
    tls.queue(protocol::encodeFrame(FrameType::Ping));
    waitUntil([this, before = m_pongs] { return m_pongs > before; });
}

protocol::SendStatus RawClient::nextStatus() {
    return takeFirst(*this, answers).status;
}

RawClient::Delivery RawClient::nextDelivery() {
    return takeFirst(*this, deliveries);
}

QJsonObject RawClient::nextEvent() {
    return takeFirst(*this, events);
}

bool RawClient::awaitClose() {
    // Shorter than the server's own deadlines, which would close any connection in the end.
    for (const QDeadlineTimer deadline(Patience / 2); tls.exchange(deadline);)
        parseInput();
    return !tls.isOpen();
}

void RawClient::waitUntil(const std::function<bool()>& condition) {
    for (const QDeadlineTimer deadline(Patience); !condition(); parseInput()) {
        if (!tls.exchange(deadline))
            throw Failure(tls.isOpen() ? u"The server did not answer."_s
                                       : u"The server closed the connection."_s);
    }
}

void RawClient::parseInput() {
    qsizetype used = 0;
    for (;;) {
        const auto peeked = protocol::peekFrame(ByteView(tls.input).sliced(used), protocol::MaxFrameSize);
        ensure(static_cast<bool>(peeked), "The server sent a frame of a wrong length.");
        const std::optional<protocol::Frame>& frame = *peeked;
        if (!frame)
            break;
        take(*frame);
        used += frame->wireSize();
    }
    tls.input.remove(0, used);
}

void RawClient::take(const protocol::Frame& frame) {
    switch (frame.type) {
    case FrameType::Reply: {
        const QJsonObject reply = wellFormed(protocol::parseJsonObject(frame.body));
        m_replies.insert(reply["id"_L1].toString(), reply);
        break;
    }
    case FrameType::Stored: {
        const auto stored = wellFormed(protocol::StoredFrame::parse(frame.body));
        mark = stored.mark;
        answers.insert(answers.end(), stored.answers.begin(), stored.answers.end());
        break;
    }
    case FrameType::Deliver: {
        const auto delivery = wellFormed(protocol::DeliverFrame::parse(frame.body));
        deliveries.push_back({delivery.handle, delivery.envelope.toByteArray()});
        break;
    }
    case FrameType::Event: events.push_back(wellFormed(protocol::parseJsonObject(frame.body))); break;
    case FrameType::Chunk: chunks.append(frame.body.toByteArray()); break;
    case FrameType::Pong: ++m_pongs; break;
    // Until a seat has sent by UDP.
    case FrameType::Voice:
    case FrameType::Video: break;
    default: throw Failure(u"The server sent a frame that only clients send."_s);
    }
}

} // namespace sotto::bench
