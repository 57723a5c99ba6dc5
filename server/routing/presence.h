#pragma once

#include "server/routing/node.h"
#include "server/routing/request.h"

namespace sotto::server {

/// Who is online, and who wants to know. A change goes only to those who watch that name, and changes are
/// announced together, so everyone reconnecting at once costs each watcher a few events and no more.
class Presence {
public:
    explicit Presence(Node& node) : m_node(node) {}

    void watch(const Request& request, const QJsonObject& fields);
    void closed(Session& session);

    /// A device of that member began, or ceased, to listen, here or on another node.
    void arrived(const Member& member);
    void left(const Member& member);

    void announceChanges();
    qsizetype onlineCount() const { return m_listeners.size(); }

private:
    void setOnline(const Member& member, bool online);
    bool isOnline(const UserName& name) const;

    Node& m_node;
    QHash<AccountNumber, int> m_listeners;
    QHash<UserName, QSet<Session*>> m_watchers;
    QHash<Session*, std::vector<UserName>> m_watched;
    QSet<UserName> m_changed;
};

} // namespace sotto::server
