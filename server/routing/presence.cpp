#include "server/routing/presence.h"

namespace sotto::server {

void Presence::watch(const Request& request, const QJsonObject& fields) {
    const QJsonArray asked = fields["names"_L1].toArray();
    if (!fields["names"_L1].isArray() || asked.size() > protocol::MaxWatchedNames) {
        request.fail(asked.isEmpty() ? ErrorCode::Malformed : ErrorCode::TooLarge);
        return;
    }
    Session* session = request.session.get();
    closed(*session);
    QJsonArray online;
    for (const auto& entry : m_node.isGuest(session->member().address.account) ? QJsonArray() : asked) {
        const auto name = UserName::from(entry.toString());
        if (!name || m_watchers[*name].contains(session))
            continue;
        m_watchers[*name].insert(session);
        m_watched[session].push_back(*name);
        if (isOnline(*name))
            online.append(entry);
    }
    request.reply({{u"online"_s, online}});
}

void Presence::closed(Session& session) {
    for (const UserName& name : m_watched.take(&session)) {
        const auto watchers = m_watchers.find(name);
        watchers->remove(&session);
        if (watchers->isEmpty())
            m_watchers.erase(watchers);
    }
}

void Presence::arrived(const Member& member) {
    if (++m_listeners[member.number] == 1)
        setOnline(member, true);
}

void Presence::left(const Member& member) {
    if (--m_listeners[member.number] == 0) {
        m_listeners.remove(member.number);
        setOnline(member, false);
    }
}

void Presence::announceChanges() {
    struct News {
        QJsonArray online;
        QJsonArray offline;
    };
    QHash<Session*, News> news;
    for (const UserName& name : std::exchange(m_changed, {})) {
        const QJsonValue text(name.toString());
        const bool online = isOnline(name);
        for (Session* watcher : m_watchers.value(name))
            (online ? news[watcher].online : news[watcher].offline).append(text);
    }
    for (const auto& [watcher, changes] : news.asKeyValueRange()) {
        watcher->send(protocol::eventFrame(protocol::event::Presence,
                                           {{u"online"_s, changes.online}, {u"offline"_s, changes.offline}}));
    }
}

void Presence::setOnline(const Member& member, bool online) {
    m_node.registry.setOnline(member.address.account, online);
    if (m_watchers.contains(member.name) && !m_node.isGuest(member.address.account))
        m_changed.insert(member.name);
}

bool Presence::isOnline(const UserName& name) const {
    const Client* client = m_node.registry.findByName(name);
    return client != nullptr && client->showsOnline();
}

} // namespace sotto::server
