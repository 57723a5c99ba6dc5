#pragma once

#include "client/gui/state/preferences.h"
#include "client/gui/state/workspace.h"
#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

/// How the window looks, notifies and starts, and where the server is. Every change takes effect at once.
class GeneralSheet : public Sheet {
    Q_OBJECT

public:
    GeneralSheet(CoreThread& core, Preferences& preferences, QWidget* opener);

private:
    QCheckBox* addSwitch(bool Preferences::Values::* field, const QString& text, const QString& name);
    void addTheme();
    void addTextSize();
    void addNotifications();
    void addBehaviour(CoreThread& core);
    void addServer(CoreThread& core);

    Preferences& m_preferences;
};

} // namespace sotto::gui
