#pragma once

#include "client/gui/state/core_thread.h"
#include "client/gui/state/preferences.h"
#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

/// What contacts are told, and how the profile is guarded on this computer.
class PrivacySheet : public Sheet {
    Q_OBJECT

public:
    PrivacySheet(CoreThread& core, Preferences& preferences, QWidget* opener);

private:
    void addSwitch(bool core::Privacy::* field, const QString& text, const QString& name);
    void addIdleLock(Preferences& preferences);

    CoreThread& m_core;
};

} // namespace sotto::gui
