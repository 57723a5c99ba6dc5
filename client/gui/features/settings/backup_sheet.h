#pragma once

#include "client/gui/state/core_thread.h"
#include "client/gui/widgets/sheet.h"

#include <QProgressBar>

namespace sotto::gui {

class BackupSheet : public Sheet {
    Q_OBJECT

public:
    BackupSheet(CoreThread& core, QWidget* opener);

private:
    void write(const QString& path);

    CoreThread& m_core;
    QLineEdit* m_passphrase;
    QLabel* m_error;
    QLabel* m_written;
    QProgressBar* m_busy;
    QPushButton* m_write;
};

} // namespace sotto::gui
