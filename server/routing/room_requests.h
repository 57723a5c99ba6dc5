#pragma once

#include "server/routing/request.h"
#include "server/routing/room_rules.h"

namespace sotto::server {

/// Lists rooms, reads and appends to their logs, and tells their members of what is new.
class RoomRequests {
public:
    explicit RoomRequests(Node& node) : m_node(node) {}

    void list(const Request& request, const QJsonObject& fields);
    void read(const Request& request, const QJsonObject& fields);
    void append(const Request& request, const QJsonObject& fields);
    void closed(Session& session);

    /// `entries` go along if there are any. Those who are `concerned` are to list their rooms again.
    void announce(const protocol::RoomId& room, const protocol::RoomEntries& entries,
                  const std::vector<protocol::AccountId>& concerned);

private:
    void unsubscribe(quint64 arrival, const protocol::RoomId& room);

    Node& m_node;
    struct Subscriber {
        quint64 arrival = 0;
        QSet<protocol::RoomId> rooms;
    };

    /// By arrival, so that a simulated run repeats.
    QHash<protocol::RoomId, QMap<quint64, Session*>> m_readers;

    quint64 m_lastArrival = 0;
    QHash<Session*, Subscriber> m_subscribers;
    QMultiHash<protocol::AccountId, Session*> m_sessions;
};

} // namespace sotto::server
