#pragma once

#include "client/gui/features/desktop/tray.h"
#include "client/gui/state/preferences.h"
#include "client/gui/state/workspace.h"
#include "client/platform/desktop/notifications.h"

namespace sotto::gui {

class Calls;

/// Announces what arrives while nobody is at the window, through the desktop's notification service: one
/// notification for each chat, withdrawn when its message is read or the notifier is destroyed.
class Notifier : public QObject {
    Q_OBJECT

public:
    Notifier(const Workspace& workspace, const Preferences& preferences, const platform::Desktop& desktop,
             const Tray& tray);

    /// Also announces calls that ring or were missed, and shows nothing while a screen is shared.
    void follow(const Calls& calls);

Q_SIGNALS:
    /// With `activationToken`, a Wayland desktop lets the window come forward.
    void chatRequested(const QString& name, const QString& activationToken);

private:
    void collect(const QList<core::Entry>& entries);
    void noteChat(const core::Chat& chat);
    /// A mention that is out of sight notifies even while someone is at the window.
    bool interrupts(const core::Entry& entry) const;
    void announce(const core::Entry& entry);
    void forget(const QList<qint64>& rows);

    /// Does nothing while someone is at the window, in the quiet hours, or if notifications are off.
    /// `neutral` stands for `text` where the user hides texts.
    void notify(const QString& conversation, const QString& text, const QString& neutral,
                bool evenIfAttended = false);
    void withdraw(const QString& name);

    const Workspace& m_workspace;
    const Preferences& m_preferences;
    platform::Notifications m_notifications;
    /// By conversation. Each waits for the change of its chat, which brings the title of a new one.
    QHash<QString, core::Entry> m_arrived;
    /// These came just after the user's last action, and are announced unless another follows.
    QHash<QString, core::Entry> m_held;
    /// The Entry::row that each notification is about.
    QHash<QString, qint64> m_announced;
    QSet<QString> m_shown;
    bool m_isScreenShared = false;
};

} // namespace sotto::gui
