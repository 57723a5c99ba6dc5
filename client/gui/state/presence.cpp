#include "client/gui/state/presence.h"

#include "client/core/api/directory.h"

namespace sotto::gui {

Presence::Presence(CoreThread& core) : m_core(core) {
    m_subscribeSoon.setSingleShot(true);
    connect(&m_subscribeSoon, &QTimer::timeout, this, &Presence::subscribe);
    connect(&core, &CoreThread::presenceChanged, this, &Presence::update);
    connect(&core, &CoreThread::statusChanged, this, [this] {
        if (!m_core.isOnline())
            m_online.clear();
        Q_EMIT changed();
    });
}

void Presence::watch(Audience audience, const QStringList& names) {
    m_wanted[audience] = names;
    m_subscribeSoon.start();
}

void Presence::update(const QList<core::User>& users) {
    for (const core::User& user : users) {
        if (user.online)
            m_online.insert(user.name);
        else
            m_online.remove(user.name);
    }
    Q_EMIT changed();
}

void Presence::subscribe() {
    QStringList names;
    for (const auto& [audience, wanted] : m_wanted)
        names += wanted;
    names.removeDuplicates();
    QSet<QString> watched(names.cbegin(), names.cend());
    if (watched == m_watched)
        return;
    m_watched = std::move(watched);
    m_online.intersect(m_watched);
    m_core.run([names](core::Client& client) { client.directory().watch(names); });
}

} // namespace sotto::gui
