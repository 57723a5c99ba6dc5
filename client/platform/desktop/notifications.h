#pragma once

#include "client/platform/desktop/desktop.h"

#include <memory>

class QSystemTrayIcon;

namespace sotto::platform {

/// The desktop's notifications, one for each key. They go with this object.
class Notifications : public QObject {
    Q_OBJECT

public:
    /// Plain text.
    struct Note {
        QString title;
        QString body;
        /// What a click does, where the desktop shows it as a button.
        QString action;
    };

    /// Windows shows them through the tray's icon, which `icon` gives if there is one, and one at a time.
    Notifications(const Desktop& desktop, const std::function<QSystemTrayIcon*()>& icon);
    ~Notifications() override;

    /// Whether they may get into the desktop's history, which is not encrypted.
    static bool mayBeKept();

    /// Replaces the last one with that key.
    void show(const QString& key, const Note& note);
    void withdraw(const QString& key);

Q_SIGNALS:
    /// With `activationToken`, a Wayland desktop lets the window come forward.
    void clicked(const QString& key, const QString& activationToken);

private:
    class Native;
    std::unique_ptr<Native> m_native;
};

} // namespace sotto::platform
