#pragma once

#include "client/core/api/keychain.h"
#include "client/gui/state/core_thread.h"
#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

/// Turns unlocking by the system's keychain on or off.
class KeychainSheet : public Sheet {
    Q_OBJECT

public:
    KeychainSheet(CoreThread& core, QWidget* opener);

private:
    void load();
    void toggle();

    CoreThread& m_core;
    bool m_on = false;
    QLabel* m_state;
    QLineEdit* m_passphrase;
    QLabel* m_error;
    QPushButton* m_toggle;
};

} // namespace sotto::gui
