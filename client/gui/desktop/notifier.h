#pragma once

#include "client/gui/app/workspace.h"
#include "client/gui/settings/preferences.h"

#include <QDBusConnection>
#include <QDBusMessage>

namespace sotto::gui {

class Calls;

/// Announces what arrives while the window is in the background, through the desktop's notification
/// service: one notification for each chat, withdrawn when that chat is read or the notifier is destroyed.
class Notifier : public QObject {
    Q_OBJECT

public:
    Notifier(const Workspace& workspace, const Preferences& preferences, const QWidget& window,
             QDBusConnection bus);
    ~Notifier() override;

    /// Also announces calls that ring or were missed.
    void follow(const Calls& calls);

Q_SIGNALS:
    void chatRequested(const QString& name);

private Q_SLOTS:
    void noteAction(uint id);

private:
    void collect(const QList<core::Entry>& entries);
    void announce(const core::Chat& chat);

    /// Does nothing while the window is in front, or notifications are off. `neutral` stands for `text` where
    /// the user hides texts.
    void notify(const QString& conversation, const QString& text, const QString& neutral);
    void withdraw(const QString& name);
    void callService(const QString& method, const QVariantList& arguments,
                     const std::function<void(const QVariant&)>& done);

    const Workspace& m_workspace;
    const Preferences& m_preferences;
    const QWidget& m_window;
    QDBusConnection m_bus;
    /// Assumed until the service says otherwise, because escaping too much is the harmless mistake.
    bool m_serviceReadsMarkup = true;
    /// By conversation. Each waits for the change of its chat, which brings the title of a new one.
    QHash<QString, core::Entry> m_arrived;
    QHash<QString, uint> m_shown;
};

} // namespace sotto::gui
