#include "client/gui/features/desktop/tray.h"

#include "client/gui/theme/icons.h"
#include "common/base/literals.h"

#include <QGuiApplication>
#include <QTimer>

namespace sotto::gui {
namespace {

constexpr std::chrono::seconds OlderTrayWait{10};

/// Of the process, as Qt's own memory is.
bool& hasMadeIcon() {
    static bool hasMade = false;
    return hasMade;
}

} // namespace

Tray::Tray(const platform::Desktop& desktop, QObject* parent) : QObject(parent) {
    m_menu.addAction(tr("Open Sotto"), this, &Tray::raiseRequested);
    m_menu.addAction(tr("Quit"), this, &Tray::quitRequested);
    // Qt 6.4 looks for the desktop's tray only once, so it must not be asked before there is one. X11 has an
    // older kind as well, which gets its turn after a while.
    desktop.watchTray(*this, [this] { makeIcon(); });
    if (QGuiApplication::platformName() == "xcb"_L1) {
        QTimer::singleShot(OlderTrayWait, this, [this] {
            if (!m_icon)
                makeIcon();
        });
    }
}

bool Tray::isShown() {
    return hasMadeIcon() && QSystemTrayIcon::isSystemTrayAvailable();
}

void Tray::makeIcon() {
    hasMadeIcon() = true;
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
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
    // On the program's button in the task bar or the dock.
    qGuiApp->setBadgeNumber(unread.value_or(0));
#endif
    if (std::exchange(m_unread, unread) != unread && m_icon)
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
