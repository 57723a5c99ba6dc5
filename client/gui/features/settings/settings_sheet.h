#pragma once

#include "client/gui/state/preferences.h"
#include "client/gui/state/workspace.h"
#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

/// Every change takes effect at once.
class SettingsSheet : public Sheet {
    Q_OBJECT

public:
    SettingsSheet(Workspace& workspace, Preferences& preferences, QWidget* parent);

    /// Adds a button that opens the sheet which `make` gives.
    void addPage(const QString& title, const QString& name, const std::function<Sheet*()>& make);

private:
    void addTheme();
    void addTextSize();
    void addNotifications();
    void addServer(CoreThread& core);

    Preferences& m_preferences;
    QGridLayout* m_pages;
};

} // namespace sotto::gui
