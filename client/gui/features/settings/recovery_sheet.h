#pragma once

#include "client/gui/state/core_thread.h"
#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

/// How the account's recovery link stands, and what the user can do with it.
class RecoverySheet : public Sheet {
    Q_OBJECT

public:
    RecoverySheet(CoreThread& core, QWidget* opener);

private:
    void load();
    void showState(const core::RecoveryInfo& info);
    void draft(bool isLost);
    void recover(bool newKey);
    void setBusy(bool busy);

    CoreThread& m_core;
    QLabel* m_state;
    QLineEdit* m_link;
    QPushButton* m_make;
    QPushButton* m_lost;
    QPushButton* m_use;
    QPushButton* m_stolen;
    QProgressBar* m_busy;
    QLabel* m_done;
    QLabel* m_error;
};

} // namespace sotto::gui
