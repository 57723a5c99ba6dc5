#pragma once

#include "client/platform/desktop/desktop.h"

#include <QMenu>
#include <QSystemTrayIcon>

#include <memory>
#include <optional>

namespace sotto::gui {

/// The icon in the desktop's tray, where there is one, with the number of unread messages.
class Tray : public QObject {
    Q_OBJECT

public:
    /// It also appears in a tray that starts later, as at login.
    Tray(const platform::Desktop& desktop, QObject* parent);

    /// Whether the user can reach the icon now.
    static bool isShown();
    /// Null until the desktop has a tray.
    QSystemTrayIcon* icon() const { return m_icon.get(); }
    /// Nothing while the profile is not open.
    void setUnread(std::optional<int> unread);

Q_SIGNALS:
    void raiseRequested();
    void quitRequested();

private:
    void makeIcon();
    void showUnread();

    QMenu m_menu;
    std::unique_ptr<QSystemTrayIcon> m_icon;
    std::optional<int> m_unread;
};

} // namespace sotto::gui
