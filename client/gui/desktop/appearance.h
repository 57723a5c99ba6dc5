#pragma once

#include "client/gui/settings/preferences.h"

#include <QDBusConnection>
#include <QDBusVariant>

namespace sotto::gui {

/// Keeps the application's theme in step with the preferences and with the desktop's light or dark mode,
/// which Qt 6.4 does not report: it comes from the settings portal.
class Appearance : public QObject {
    Q_OBJECT

public:
    Appearance(const Preferences& preferences, QDBusConnection bus);

private Q_SLOTS:
    void noteSetting(const QString& group, const QString& key, const QDBusVariant& value);

private:
    void apply();

    const Preferences& m_preferences;
    /// What the platform's own palette suggests, for desktops without the portal.
    bool m_platformIsDark;
    bool m_systemIsDark;
    std::pair<bool, int> m_applied{false, 0};
};

} // namespace sotto::gui
