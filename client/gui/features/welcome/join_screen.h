#pragma once

#include "client/gui/features/welcome/form_screen.h"
#include "client/gui/state/core_thread.h"

#include <QDateEdit>
#include <QProgressBar>

namespace sotto::gui {

/// Turns an invite, a name and a passphrase into an account. Each mistake shows under its own field.
class JoinScreen : public FormScreen {
    Q_OBJECT

public:
    JoinScreen(CoreThread& core, const QString& passphrase);

    void setLink(const QString& link);

private:
    void buildForm();
    bool needsNoName() const;
    void showRecoveryChoice();
    core::RecoveryChoice recoveryChoice() const;
    bool checkLink();
    bool checkName();
    bool checkPassphrase();
    void submit();
    void setBusy(bool busy);
    void showProgress(core::EnrolmentStep step, int percent);
    void showFailure(const Error& error);

    CoreThread& m_core;
    QLineEdit* m_link;
    QLabel* m_linkError;
    QLabel* m_nameCaption = nullptr;
    QLineEdit* m_name;
    QLabel* m_nameError;
    QLineEdit* m_passphrase;
    QLineEdit* m_repeated;
    QLabel* m_passphraseError;
    QLabel* m_error;
    QPushButton* m_join;
    QPushButton* m_restore;
    QPushButton* m_proxy;
    /// Takes the user name that is proposed for what was typed.
    QPushButton* m_proposal;
    QLabel* m_code;
    QProgressBar* m_progress;
    QLabel* m_step;
    QCheckBox* m_stolen;
    QCheckBox* m_older;
    QDateEdit* m_before;
};

} // namespace sotto::gui
