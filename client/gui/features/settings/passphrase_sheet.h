#pragma once

#include "client/gui/state/core_thread.h"
#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

class PassphraseSheet : public Sheet {
    Q_OBJECT

public:
    PassphraseSheet(CoreThread& core, QWidget* opener);

private:
    void submit();

    CoreThread& m_core;
    QLineEdit* m_current;
    QLineEdit* m_next;
    QLineEdit* m_repeated;
    QLabel* m_error;
    QPushButton* m_submit;
};

} // namespace sotto::gui
