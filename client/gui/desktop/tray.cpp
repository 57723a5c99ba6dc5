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
    setUnread(0);
    setVisible(isSystemTrayAvailable());
}

void Tray::setUnread(int unread) {
    if (std::exchange(m_unread, unread) == unread)
        return;
    setIcon(logoIcon(unread));
    setToolTip(unread > 0 ? tr("Sotto: %n unread", nullptr, unread) : tr("Sotto"));
}

} // namespace sotto::gui
