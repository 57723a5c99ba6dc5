#pragma once

#include "client/gui/state/core_thread.h"
#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

/// Shows a new recovery link, and puts it in force once the user has shown that they kept it.
class RecoveryLinkSheet : public Sheet {
    Q_OBJECT

public:
    RecoveryLinkSheet(CoreThread& core, QString link, QWidget* opener);

    /// Asks first, since the user may take a link that they have copied for one that works.
    void reject() override;

private:
    enum class Step : std::uint8_t { Keeping, Proving, Storing };

    void showStep(Step step);
    void save(const QString& path, bool isForPrinting);
    void activate();

    CoreThread& m_core;
    QString m_link;
    QLabel* m_advice;
    QLabel* m_shown;
    QPushButton* m_copy;
    QPushButton* m_save;
    QPushButton* m_print;
    QLineEdit* m_ending;
    QProgressBar* m_busy;
    QLabel* m_error;
    QPushButton* m_back;
    QPushButton* m_kept;
    QPushButton* m_confirm;
};

} // namespace sotto::gui
