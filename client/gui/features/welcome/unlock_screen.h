#pragma once

#include "client/gui/features/welcome/form_screen.h"
#include "client/gui/state/core_thread.h"

namespace sotto::gui {

/// Asks for the passphrase of a profile that exists.
class UnlockScreen : public FormScreen {
    Q_OBJECT

public:
    explicit UnlockScreen(CoreThread& core);

    void unlock(const QString& passphrase);
    /// Does nothing if the keychain is turned off. The passphrase works meanwhile.
    void askKeychain();
    /// Shows a button for askKeychain(), if the profile, which is still open, has it turned on.
    void offerKeychain();
    void showFailure(const Error& error);

private:
    void setBusy(bool busy);

    CoreThread& m_core;
    QLineEdit* m_passphrase;
    QLabel* m_error;
    QPushButton* m_unlock;
    QPushButton* m_keychain;
};

} // namespace sotto::gui
