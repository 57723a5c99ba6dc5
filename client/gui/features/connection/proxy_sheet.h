#pragma once

#include "client/gui/state/core_thread.h"
#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

/// Chooses the proxy that carries every connection. It works before there is a profile.
class ProxySheet : public Sheet {
    Q_OBJECT

public:
    ProxySheet(CoreThread& core, QWidget* opener);

private:
    void submit();

    CoreThread& m_core;
    QPushButton* m_system;
    QPushButton* m_none;
    QPushButton* m_own;
    QLineEdit* m_url;
    QLabel* m_error;
};

} // namespace sotto::gui
