#pragma once

#include "client/gui/state/core_thread.h"
#include "client/gui/widgets/sheet.h"

#include <QProgressBar>

namespace sotto::gui {

/// Fills an empty profile from a backup.
class RestoreSheet : public Sheet {
    Q_OBJECT

public:
    RestoreSheet(CoreThread& core, QWidget* opener);

    /// Ignored while a restore is under way.
    void reject() override;

private:
    void setBusy(bool busy);

    QLineEdit* m_path;
    QLineEdit* m_passphrase;
    QLineEdit* m_server;
    QLabel* m_error;
    QProgressBar* m_progress;
    QPushButton* m_restore;
};

} // namespace sotto::gui
