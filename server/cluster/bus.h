#pragma once

#include "server/cluster/nats_connection.h"
#include "server/storage/postgres/node_table.h"

#include <QHash>

#include <condition_variable>
#include <mutex>
#include <thread>

namespace sotto::server {

enum class Notice : std::uint8_t {
    /// `mailbox u64`: the store holds something new for it.
    Mail = 1,
    /// Empty: accounts or listeners have changed in the store.
    News = 2,
    /// `mailbox u64 | frame`, for the device that listens.
    Frame = 3,
    /// `call id | list of address`: all seats that the sender has in that call.
    Seats = 4,
    /// `call id | source u32 | kind u8 | body`, the last two as in a datagram.
    Media = 5,
    /// Empty: the sender has just connected, and knows of no seats.
    Hello = 6,
    /// `room id`, then each account that may have come or gone: the store holds more of its log.
    Room = 7,
};

/// Carries notices between nodes, at most once. Those of one round for one node share a NATS message:
/// `sender u64`, then `kind u8 | body bytes` for each. No call but open() waits for the network.
class Bus {
public:
    static constexpr NodeId Everyone = 0;
    using Handler = std::function<void(NodeId from, Notice kind, ByteView body)>;

    /// Another thread calls `wake` when collect() has something to do.
    Bus(NodeId self, std::function<void()> wake) : m_self(self), m_wake(std::move(wake)) {}
    ~Bus();

    /// Comes first. Only nodes with the same `cluster` hear one another. Later, it reconnects by itself.
    Result<> open(std::vector<NatsAddress> servers, const QByteArray& cluster);

    /// It goes with the next flush().
    void post(NodeId to, Notice kind, ByteView body = {});
    void flush();
    void collect(const Handler& handle);

    bool isConnected() const { return m_connected; }
    qint64 messagesSent() const { return m_sent; }
    qint64 messagesReceived() const { return m_received; }

private:
    /// Drops what would make it too large.
    struct Queue {
        std::vector<std::pair<NodeId, QByteArray>> messages;
        qsizetype bytes = 0;

        void push(NodeId to, QByteArray message);
    };

    QByteArray subjectOf(NodeId node) const { return m_prefix + QByteArray::number(node); }
    Result<> connect();
    void send(NodeId to, QByteArray message);
    void receive(ByteView message);
    void serve();

    const NodeId m_self;
    const std::function<void()> m_wake;
    std::vector<NatsAddress> m_servers;
    QByteArray m_prefix;
    /// Only the owner touches these.
    QHash<NodeId, QByteArray> m_drafts;
    qint64 m_received = 0;

    std::atomic<bool> m_connected = false;
    std::atomic<qint64> m_sent = 0;
    /// Guards the three below.
    std::mutex m_mutex;
    Queue m_outgoing;
    Queue m_incoming;
    bool m_stopping = false;
    std::condition_variable m_posted;
    /// After open(), only the thread touches this.
    std::unique_ptr<NatsConnection> m_connection;
    std::thread m_thread;
};

} // namespace sotto::server
