#pragma once

#include "client/gui/bridge/core_thread.h"
#include "client/gui/settings/preferences.h"
#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

/// Every change takes effect at once.
class SettingsSheet : public Sheet {
    Q_OBJECT

public:
    SettingsSheet(CoreThread& core, Preferences& preferences, QWidget* parent);

private:
    void addHeading(const QString& text);
    void addTheme();
    void addTextSize();
    void addNotifications();
    void addServer(CoreThread& core);

    Preferences& m_preferences;
};

} // namespace sotto::gui
