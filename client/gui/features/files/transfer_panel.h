#pragma once

#include "client/gui/state/core_thread.h"
#include "client/gui/widgets/controls.h"

#include <QProgressBar>

namespace sotto::gui {

/// One file on its way, with the buttons that cancel and resume it.
class TransferRow : public QWidget {
    Q_OBJECT

public:
    TransferRow(CoreThread& core, core::TransferId id);

    void setTransfer(const core::Transfer& transfer);
    const core::Transfer& transfer() const { return m_transfer; }

Q_SIGNALS:
    void dismissed();

private:
    QString stateText() const;
    bool hasEnded() const;

    core::Transfer m_transfer;
    QLabel* m_name;
    QLabel* m_state;
    QProgressBar* m_progress;
    QPushButton* m_resume;
    QPushButton* m_reveal;
    QToolButton* m_cancel;
};

/// The open chat's unfinished transfers, and those whose end the user has not dismissed.
class TransferPanel : public QScrollArea {
    Q_OBJECT

public:
    explicit TransferPanel(CoreThread& core);

    void open(const QString& conversation);
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return {}; }

private:
    void note(const core::Transfer& transfer);
    void drop(core::TransferId id);
    void showOwnRows();

    CoreThread& m_core;
    QString m_conversation;
    QHash<core::TransferId, TransferRow*> m_rows;
};

} // namespace sotto::gui
