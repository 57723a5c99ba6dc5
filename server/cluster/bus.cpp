#include "server/cluster/bus.h"

#include "common/base/encoding.h"
#include "server/routing/limits.h"

namespace sotto::server {
namespace {

/// With the largest envelope on top, a message stays below the 1 MiB that NATS takes by default.
constexpr qsizetype FullBusMessage = 256 * KiB;
constexpr qsizetype MaxBusQueue = 16 * MiB;
constexpr auto BusRetryInterval = 250ms;

} // namespace

void Bus::Queue::push(NodeId to, QByteArray message) {
    if (bytes + message.size() > MaxBusQueue)
        return;
    bytes += message.size();
    messages.emplace_back(to, std::move(message));
}

Bus::~Bus() {
    {
        const std::scoped_lock lock(m_mutex);
        m_stopping = true;
    }
    m_posted.notify_one();
    if (m_thread.joinable())
        m_thread.join();
}

Result<> Bus::open(std::vector<NatsAddress> servers, const QByteArray& cluster) {
    m_servers = std::move(servers);
    m_prefix = "sotto." + cluster + '.';
    auto connected = connect();
    if (connected)
        m_thread = std::thread([this] { serve(); });
    return connected;
}

Result<> Bus::connect() {
    m_connected = false;
    m_connection.reset();
    auto opened = NatsConnection::open(m_servers, {subjectOf(m_self), subjectOf(Everyone)},
                                       [this](ByteView message) { receive(message); });
    if (!opened)
        return opened.error();
    m_connection = *std::move(opened);
    m_connected = true;
    send(Everyone, Writer().u64(m_self).u8(static_cast<std::uint8_t>(Notice::Hello)).bytes({}).take());
    return {};
}

void Bus::post(NodeId to, Notice kind, ByteView body) {
    QByteArray& draft = m_drafts[to];
    if (draft.isEmpty())
        draft = Writer().u64(m_self).take();
    draft += Writer(body.size() + 5).u8(static_cast<std::uint8_t>(kind)).bytes(body).take();
    if (draft.size() >= FullBusMessage)
        send(to, m_drafts.take(to));
}

void Bus::flush() {
    for (auto draft = m_drafts.begin(); draft != m_drafts.end(); draft = m_drafts.erase(draft))
        send(draft.key(), std::move(*draft));
}

void Bus::send(NodeId to, QByteArray message) {
    if (!m_connected)
        return;
    {
        const std::scoped_lock lock(m_mutex);
        m_outgoing.push(to, std::move(message));
    }
    m_posted.notify_one();
}

void Bus::receive(ByteView message) {
    {
        const std::scoped_lock lock(m_mutex);
        m_incoming.push(m_self, message.toByteArray());
    }
    m_wake();
}

void Bus::collect(const Handler& handle) {
    std::unique_lock lock(m_mutex);
    const Queue incoming = std::exchange(m_incoming, {});
    lock.unlock();
    for (const auto& [to, message] : incoming.messages) {
        ++m_received;
        Reader reader(message);
        const auto from = static_cast<NodeId>(reader.u64());
        while (reader.remaining() > 0) {
            const auto kind = static_cast<Notice>(reader.u8());
            if (const ByteView body = reader.bytes(); reader.ok())
                handle(from, kind, body);
        }
    }
}

void Bus::serve() {
    for (bool stopping = false; !stopping;) {
        std::unique_lock lock(m_mutex);
        m_posted.wait_for(lock, BusRetryInterval,
                          [this] { return m_stopping || !m_outgoing.messages.empty(); });
        const Queue outgoing = std::exchange(m_outgoing, {});
        stopping = m_stopping;
        lock.unlock();

        bool works = m_connection && m_connection->isOpen();
        for (const auto& [to, message] : outgoing.messages) {
            works = works && m_connection->publish(subjectOf(to), message);
            m_sent += works ? 1 : 0;
        }
        // A failure shows in isConnected().
        if (!works && !stopping)
            std::ignore = connect();
    }
    m_connection.reset();
}

} // namespace sotto::server
