#pragma once

#include <QMenu>
#include <QSystemTrayIcon>

#include <optional>

namespace sotto::gui {

/// The icon in the desktop's tray, where there is one, with the number of unread messages.
class Tray : public QSystemTrayIcon {
    Q_OBJECT

public:
    explicit Tray(QObject* parent);

    /// Whether the user can reach the icon now.
    bool isShown() const { return isVisible() && isSystemTrayAvailable(); }
    /// Nothing while the profile is not open.
    void setUnread(std::optional<int> unread);

Q_SIGNALS:
    void raiseRequested();
    void quitRequested();

private:
    QMenu m_menu;
    std::optional<int> m_unread = 0;
};

} // namespace sotto::gui
