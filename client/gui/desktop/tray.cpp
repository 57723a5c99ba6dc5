#include "client/gui/desktop/tray.h"

#include "client/gui/theme/icons.h"

namespace sotto::gui {

Tray::Tray(QObject* parent) : QSystemTrayIcon(parent) {
    m_menu.addAction(tr("Open Sotto"), this, &Tray::raiseRequested);
    m_menu.addAction(tr("Quit"), this, &Tray::quitRequested);
    setContextMenu(&m_menu);
    connect(this, &Tray::activated, this, [this](ActivationReason reason) {
        if (reason == Trigger)
            Q_EMIT raiseRequested();
    });
    setUnread(std::nullopt);
    setVisible(isSystemTrayAvailable());
}

void Tray::setUnread(std::optional<int> unread) {
    if (std::exchange(m_unread, unread) == unread)
        return;
    if (unread) {
        setIcon(logoIcon(*unread));
        setToolTip(*unread > 0 ? tr("Sotto: %n unread", nullptr, *unread) : tr("Sotto"));
    } else {
        // It may have locked itself out of sight, and must not look as if there were no news.
        setIcon(logoIcon().pixmap(56, QIcon::Disabled));
        setToolTip(tr("Sotto is locked and receives nothing"));
    }
}

} // namespace sotto::gui
