#include "client/gui/features/files/transfer_panel.h"

#include "client/core/api/files.h"
#include "client/core/api/wording.h"
#include "client/gui/state/entry_wording.h"
#include "client/gui/widgets/bidi.h"

#include <QDesktopServices>
#include <QFileInfo>
#include <QUrl>

namespace sotto::gui {

using core::Transfer;

TransferRow::TransferRow(CoreThread& core, core::TransferId id)
    : m_name(makeLineLabel("strong", u"transferName"_s)),
      m_state(makeLabel({}, "caption", u"transferState"_s)),
      m_progress(makeProgressBar(u"transferProgress"_s)),
      m_resume(makeButton(tr("Resume"), u"resumeTransfer"_s)),
      m_reveal(makeButton(tr("Open folder"), u"openFolder"_s)),
      m_cancel(makeIconButton(themedIcon(u"close"_s), tr("Cancel"), u"cancelTransfer"_s)) {
    QBoxLayout* row = makeRow({m_resume, m_reveal, m_cancel});
    row->insertLayout(0, makeColumn({m_name, m_state, m_progress}, 2), 1);
    row->setContentsMargins(theme::TimelineMargin, 6, theme::TimelineMargin, 6);
    setLayout(row);
    setLook(this, "bottomBar");
    connect(m_resume, &QPushButton::clicked, this,
            [&core, id] { core.attempt([id](core::Client& client) { return client.files().resume(id); }); });
    // Never the file itself, which may be a program.
    connect(m_reveal, &QPushButton::clicked, this, [this] {
        // Without the slash, Windows would run a script that has the folder's name.
        QDesktopServices::openUrl(QUrl::fromLocalFile(QFileInfo(m_transfer.path).absolutePath() + u'/'));
    });
    connect(m_cancel, &QToolButton::clicked, this, [this, &core, id] {
        if (hasEnded())
            Q_EMIT dismissed();
        else
            core.attempt([id](core::Client& client) { return client.files().cancel(id); });
    });
}

bool TransferRow::hasEnded() const {
    return m_transfer.state == Transfer::State::Done || m_transfer.state == Transfer::State::Abandoned;
}

void TransferRow::setTransfer(const Transfer& transfer) {
    m_transfer = transfer;
    m_name->setText(isolated(transfer.name));
    m_state->setText(stateText());
    m_progress->setValue(static_cast<int>(100 * transfer.done / std::max<qint64>(transfer.size, 1)));
    m_progress->setVisible(!hasEnded());
    m_resume->setVisible(transfer.state == Transfer::State::Stopped);
    m_reveal->setVisible(transfer.state == Transfer::State::Done);
    m_cancel->setToolTip(hasEnded() ? tr("Dismiss") : tr("Cancel"));
    m_cancel->setAccessibleName(m_cancel->toolTip());
}

QString TransferRow::stateText() const {
    if (m_transfer.state == Transfer::State::Done)
        return tr("Saved as %1").arg(isolated(m_transfer.path));
    if (m_transfer.cause && m_transfer.state != Transfer::State::Running)
        return core::describe(*m_transfer.cause);
    if (m_transfer.state != Transfer::State::Running)
        return m_transfer.state == Transfer::State::Waiting ? tr("Waiting…") : tr("Stopped");
    return (m_transfer.direction == Transfer::Direction::Up ? tr("Sending: %1 of %2")
                                                            : tr("Saving: %1 of %2"))
        .arg(EntryWording::fileSize(m_transfer.done), EntryWording::fileSize(m_transfer.size));
}

TransferPanel::TransferPanel(CoreThread& core) : m_core(core) {
    setObjectName(u"transfers"_s);
    auto* rows = new QWidget;
    rows->setLayout(makeColumn({}, 0));
    setWidget(rows);
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    hide();
    connect(&core, &CoreThread::transferChanged, this, &TransferPanel::note);
    core.call<QList<Transfer>>(
        this, [](core::Client& client) { return client.files().transfers(); },
        [this](const Result<QList<Transfer>>& transfers) {
            for (const Transfer& transfer : *transfers)
                note(transfer);
        });
}

void TransferPanel::open(const QString& conversation) {
    m_conversation = conversation;
    showOwnRows();
}

QSize TransferPanel::sizeHint() const {
    constexpr int TallestPanel = 130;
    return {0, std::min(widget()->layout()->totalHeightForWidth(parentWidget()->width()), TallestPanel)};
}

void TransferPanel::note(const Transfer& transfer) {
    const bool isSent =
        transfer.state == Transfer::State::Done && transfer.direction == Transfer::Direction::Up;
    const bool isCancelled = transfer.state == Transfer::State::Abandoned &&
                             (!transfer.cause || transfer.cause->code == ErrorCode::Cancelled);
    if (isSent || isCancelled) {
        drop(transfer.id);
        return;
    }
    TransferRow*& row = m_rows[transfer.id];
    if (!row) {
        row = new TransferRow(m_core, transfer.id);
        widget()->layout()->addWidget(row);
        connect(row, &TransferRow::dismissed, this, [this, id = transfer.id] { drop(id); });
    }
    row->setTransfer(transfer);
    showOwnRows();
}

void TransferPanel::drop(core::TransferId id) {
    if (TransferRow* row = m_rows.take(id)) {
        row->hide();
        row->deleteLater();
        showOwnRows();
    }
}

void TransferPanel::showOwnRows() {
    bool any = false;
    for (TransferRow* row : std::as_const(m_rows)) {
        row->setVisible(row->transfer().conversation == m_conversation);
        any = any || !row->isHidden();
    }
    setVisible(any);
    updateGeometry();
}

} // namespace sotto::gui
