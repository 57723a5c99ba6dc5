#include "client/platform/desktop/notifications.h"

#include <QSystemTrayIcon>

namespace sotto::platform {

class Notifications::Native {
public:
    std::function<QSystemTrayIcon*()> icon;
    QString shown;
    QMetaObject::Connection click;
};

Notifications::Notifications(const Desktop& /*desktop*/, const std::function<QSystemTrayIcon*()>& icon)
    : m_native(std::make_unique<Native>(Native{icon})) {}

Notifications::~Notifications() {
    withdraw(m_native->shown);
}

bool Notifications::mayBeKept() {
    return true;
}

void Notifications::show(const QString& key, const Note& note) {
    withdraw(m_native->shown);
    QSystemTrayIcon* icon = m_native->icon();
    if (icon == nullptr)
        return;
    m_native->shown = key;
    m_native->click =
        connect(icon, &QSystemTrayIcon::messageClicked, this, [this, key] { Q_EMIT clicked(key, {}); });
    icon->showMessage(note.title, note.body, QSystemTrayIcon::NoIcon);
}

void Notifications::withdraw(const QString& key) {
    if (key.isEmpty() || key != m_native->shown)
        return;
    m_native->shown.clear();
    disconnect(m_native->click);
    // One without any text takes the last one away.
    if (QSystemTrayIcon* icon = m_native->icon())
        icon->showMessage({}, {}, QSystemTrayIcon::NoIcon);
}

} // namespace sotto::platform
