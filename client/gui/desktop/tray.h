#pragma once

#include <QMenu>
#include <QSystemTrayIcon>

namespace sotto::gui {

/// The icon in the desktop's tray, where there is one, with the number of unread messages.
class Tray : public QSystemTrayIcon {
    Q_OBJECT

public:
    explicit Tray(QObject* parent);

    void setUnread(int unread);

Q_SIGNALS:
    void raiseRequested();
    void quitRequested();

private:
    QMenu m_menu;
    int m_unread = -1;
};

} // namespace sotto::gui
