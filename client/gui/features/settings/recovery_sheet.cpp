#include "client/gui/features/settings/recovery_sheet.h"

#include "client/core/api/account_recovery.h"
#include "client/gui/features/settings/recovery_link_sheet.h"
#include "client/gui/state/entry_wording.h"
#include "client/gui/widgets/prompts.h"

namespace sotto::gui {

RecoverySheet::RecoverySheet(CoreThread& core, QWidget* opener)
    : Sheet(tr("Recovery"), u"recoverySheet"_s, opener), m_core(core),
      m_state(makeLabel({}, "", u"recoveryState"_s)),
      m_link(makeField(tr("Your recovery link"), u"recoveryLink"_s, tr("Paste your recovery link"))),
      m_make(makeButton({}, u"makeRecoveryLink"_s)),
      m_lost(makeButton(tr("I lost the link"), u"recoveryLinkLost"_s)),
      m_use(makeButton({}, u"useRecoveryLink"_s)),
      m_stolen(makeButton(tr("A device was stolen"), u"replaceKey"_s, "danger")),
      m_busy(makeProgressBar(u"recoveryProgress"_s)), m_done(makeLabel({}, "", u"recoveryDone"_s)),
      m_error(makeErrorLabel(u"recoveryError"_s)) {
    body().addWidget(
        makeLabel(tr("A recovery link brings your account and history back when every device is gone, and "
                     "shuts a thief out. With one, an encrypted backup goes to the server each day."),
                  "muted"));
    body().addLayout(makeColumn({m_state, m_link, m_busy, m_done, m_error}, 12));
    body().addLayout(makeRow({m_use, m_stolen}));
    body().addLayout(makeRow({m_make, m_lost}));
    m_busy->setRange(0, 0);
    setBusy(false);
    showState({});
    m_state->hide();
    load();
    connect(&core, &CoreThread::accountChanged, this, &RecoverySheet::load);
    connect(m_make, &QPushButton::clicked, this, [this] { draft(false); });
    connect(m_lost, &QPushButton::clicked, this, [this] { draft(true); });
    connect(m_use, &QPushButton::clicked, this, [this] { recover(false); });
    connect(m_stolen, &QPushButton::clicked, this, [this] {
        confirm(this, tr("Replace your key"),
                tr("Every other device of yours is shut out, and your backup files stop working. Your safety "
                   "numbers stay."),
                tr("Replace"), [this] { recover(true); });
    });
}

void RecoverySheet::load() {
    m_core.call<core::RecoveryInfo>(
        this, [](core::Client& client) { return client.recovery().info(); },
        [this](const Result<core::RecoveryInfo>& info) {
            if (info)
                showState(*info);
        });
}

void RecoverySheet::showState(const core::RecoveryInfo& info) {
    const QDateTime last = QDateTime::fromMSecsSinceEpoch(info.backedUpAt.count());
    if (!info.hasLink)
        showMessage(m_state, info.isPrimary
                                 ? tr("You have no recovery link.")
                                 : tr("You have no recovery link. Make one on your primary device."));
    else if (info.backedUpAt == WallTime::zero())
        showMessage(m_state, tr("You have a recovery link."));
    else
        showMessage(m_state,
                    tr("You have a recovery link. Last backup: %1, %2")
                        .arg(EntryWording::shortDate(last.date()), EntryWording::clock(last.time())));
    for (QWidget* part : std::initializer_list<QWidget*>{m_link, m_use, m_stolen})
        part->setVisible(info.hasLink);
    m_use->setText(info.isPrimary ? tr("Check the link") : tr("Make this the primary"));
    m_make->setText(info.hasLink ? tr("Replace the link") : tr("Make a recovery link"));
    changeLook(m_make, info.hasLink ? "" : "primary");
    m_make->setVisible(info.isPrimary);
    m_lost->setVisible(info.isPrimary && info.hasLink);
}

void RecoverySheet::setBusy(bool busy) {
    setFocus();
    m_busy->setVisible(busy);
    showMessage(m_done, {});
    showMessage(m_error, {});
    for (QPushButton* button : {m_make, m_lost, m_use, m_stolen})
        button->setEnabled(!busy);
}

void RecoverySheet::draft(bool isLost) {
    setBusy(true);
    m_core.ask<QString>(
        this,
        [old = isLost ? QString() : m_link->text(), isLost](core::Client& client,
                                                            const core::Callback<QString>& done) {
            client.recovery().draftLink(old, isLost, done);
        },
        [this](const Result<QString>& link) {
            setBusy(false);
            if (!showOutcome(m_error, link))
                return;
            m_link->clear();
            (new RecoveryLinkSheet(m_core, *link, this))->open();
        });
}

void RecoverySheet::recover(bool newKey) {
    setBusy(true);
    m_core.ask<>(
        this,
        [link = m_link->text(), newKey](core::Client& client, const core::Callback<>& done) {
            client.recovery().recover(link, newKey, done);
        },
        [this, newKey](const Result<>& recovered) {
            setBusy(false);
            if (!showOutcome(m_error, recovered))
                return;
            m_link->clear();
            showMessage(m_done, newKey ? tr("Your key is replaced, and this is your only device.")
                                       : tr("The link works, and this is your primary device."));
        });
}

} // namespace sotto::gui
