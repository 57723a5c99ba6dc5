#pragma once

#include "client/gui/state/preferences.h"
#include "client/platform/desktop/desktop.h"

namespace sotto::gui {

/// Keeps the application's theme in step with the preferences and with the desktop's light or dark mode.
class Appearance : public QObject {
    Q_OBJECT

public:
    Appearance(const Preferences& preferences, const platform::Desktop& desktop);

private:
    void notePreference(std::optional<bool> dark);
    void apply();

    const Preferences& m_preferences;
    /// What the platform's own palette suggests, for desktops without the portal.
    bool m_platformIsDark;
    bool m_systemIsDark;
    std::pair<bool, int> m_applied{false, 0};
};

} // namespace sotto::gui
