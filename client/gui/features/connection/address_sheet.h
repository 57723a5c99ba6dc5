#pragma once

#include "client/gui/state/core_thread.h"
#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

/// Tells the profile that its server has moved.
class AddressSheet : public Sheet {
    Q_OBJECT

public:
    AddressSheet(CoreThread& core, QWidget* parent);

private:
    void submit();
    void setBusy(bool busy);

    CoreThread& m_core;
    QLineEdit* m_address;
    QLabel* m_error;
    QPushButton* m_save;
};

} // namespace sotto::gui
