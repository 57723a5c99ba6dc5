#include "client/gui/desktop/tray.h"

#include "client/gui/theme/icons.h"
#include "common/base/literals.h"

namespace sotto::gui {

Tray::Tray(const QDBusConnection& bus, QObject* parent)
    : QObject(parent),
      m_watcher(u"org.kde.StatusNotifierWatcher"_s, bus, QDBusServiceWatcher::WatchForRegistration) {
    m_menu.addAction(tr("Open Sotto"), this, &Tray::raiseRequested);
    m_menu.addAction(tr("Quit"), this, &Tray::quitRequested);
    // Qt chooses between the two kinds of tray when it makes an icon.
    connect(&m_watcher, &QDBusServiceWatcher::serviceRegistered, this, &Tray::makeIcon);
    makeIcon();
}

void Tray::makeIcon() {
    m_icon.reset();
    m_icon = std::make_unique<QSystemTrayIcon>(this);
    m_icon->setContextMenu(&m_menu);
    connect(m_icon.get(), &QSystemTrayIcon::activated, this,
            [this](QSystemTrayIcon::ActivationReason reason) {
                if (reason == QSystemTrayIcon::Trigger)
                    Q_EMIT raiseRequested();
            });
    showUnread();
    m_icon->show();
}

void Tray::setUnread(std::optional<int> unread) {
    if (std::exchange(m_unread, unread) != unread)
        showUnread();
}

void Tray::showUnread() {
    if (m_unread) {
        m_icon->setIcon(logoIcon(*m_unread));
        m_icon->setToolTip(*m_unread > 0 ? tr("Sotto: %n unread", nullptr, *m_unread) : tr("Sotto"));
    } else {
        // It may have locked itself out of sight, and must not look as if there were no news.
        m_icon->setIcon(logoIcon().pixmap(56, QIcon::Disabled));
        m_icon->setToolTip(tr("Sotto is locked and receives nothing"));
    }
}

} // namespace sotto::gui
