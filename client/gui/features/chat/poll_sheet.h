#pragma once

#include "client/gui/state/core_thread.h"
#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

/// Writes a poll. There is always one empty field for another option.
class PollSheet : public Sheet {
    Q_OBJECT

public:
    PollSheet(CoreThread& core, const QString& to, QWidget* opener);

private:
    void addOption();

    QBoxLayout* m_rows;
    QList<QLineEdit*> m_options;
    QPushButton* m_send;
};

} // namespace sotto::gui
