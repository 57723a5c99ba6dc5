#pragma once

#include "client/gui/state/core_thread.h"

#include <QSet>
#include <QTimer>

namespace sotto::gui {

/// Who is online, among the people whom some part of the window shows. Nobody is while we are not.
class Presence : public QObject {
    Q_OBJECT

public:
    /// In order of priority, for when there are more names than the server will watch.
    enum class Audience : std::uint8_t { OpenChat, ChatList, PeopleList };

    explicit Presence(CoreThread& core);

    bool isOnline(const QString& name) const { return m_online.contains(name); }
    /// Replaces the names that `audience` shows.
    void watch(Audience audience, const QStringList& names);
    void update(const QList<core::User>& users);

Q_SIGNALS:
    void changed();

private:
    void subscribe();

    CoreThread& m_core;
    std::map<Audience, QStringList> m_wanted;
    QSet<QString> m_watched;
    QSet<QString> m_online;
    QTimer m_subscribeSoon;
};

} // namespace sotto::gui
