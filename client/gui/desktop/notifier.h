#pragma once

#include "client/gui/bridge/core_thread.h"
#include "client/gui/settings/preferences.h"

#include <QDBusConnection>
#include <QDBusMessage>

namespace sotto::gui {

/// Announces what arrives while the window is in the background, through the desktop's notification
/// service: one notification for each chat, withdrawn when that chat is read or the notifier is destroyed.
class Notifier : public QObject {
    Q_OBJECT

public:
    Notifier(const CoreThread& core, const Preferences& preferences, const QWidget& window,
             QDBusConnection bus);
    ~Notifier() override;

Q_SIGNALS:
    void chatRequested(const QString& name);

private Q_SLOTS:
    void noteAction(uint id);

private:
    void announce(const QList<core::Entry>& entries);
    void notify(const core::Entry& entry);
    void withdraw(const QString& name);
    void callService(const QString& method, const QVariantList& arguments,
                     const std::function<void(const QVariant&)>& done);

    const Preferences& m_preferences;
    const QWidget& m_window;
    QDBusConnection m_bus;
    /// Assumed until the service says otherwise, because escaping too much is the harmless mistake.
    bool m_serviceReadsMarkup = true;
    QHash<QString, uint> m_shown;
};

} // namespace sotto::gui
