#include "client/gui/features/settings/passphrase_sheet.h"

#include "client/core/api/keychain.h"
#include "client/gui/widgets/prompts.h"
#include "client/gui/widgets/strength_meter.h"
#include "client/passphrase/rules.h"

namespace sotto::gui {

PassphraseSheet::PassphraseSheet(CoreThread& core, QWidget* opener)
    : Sheet(tr("Change the passphrase"), u"passphraseSheet"_s, opener), m_core(core),
      m_current(makeSecretField(tr("Current passphrase"), u"currentPassphrase"_s)),
      m_next(makeSecretField(tr("New passphrase"), u"newPassphrase"_s)),
      m_repeated(makeSecretField(tr("New passphrase again"), u"repeatedPassphrase"_s)),
      m_error(makeErrorLabel(u"passphraseError"_s)),
      m_submit(makeButton(tr("Change"), u"submitPassphrase"_s, "primary")) {
    body().addLayout(makeColumn({m_current, m_next, m_repeated}));
    body().addLayout(makeRow({nullptr, new StrengthMeter(*m_next)}));
    body().addLayout(makeColumn(
        {makeLabel(tr("Backups that you have made keep the old passphrase."), "caption"), m_error}));
    body().addLayout(makeRow({nullptr, m_submit}));
    m_current->setFocus();
    connect(m_repeated, &QLineEdit::returnPressed, m_submit, &QPushButton::click);
    connect(m_submit, &QPushButton::clicked, this, &PassphraseSheet::submit);
}

void PassphraseSheet::submit() {
    if (const QString objection = passphrase::objectionTo(m_next->text()); !objection.isEmpty()) {
        showMessage(m_error, objection);
        return;
    }
    if (m_next->text() != m_repeated->text()) {
        showMessage(m_error, tr("The passphrases differ. Type the same one in both fields."));
        return;
    }
    m_current->setFocus();
    m_submit->setEnabled(false);
    m_core.ask<core::KeychainAnswer>(
        this,
        [current = shareSecret(m_current->text()), next = shareSecret(m_next->text())](
            core::Client& client, const core::Callback<core::KeychainAnswer>& done) {
            client.keychain().changePassphrase(*current, *next, 60s, done);
        },
        [this](const Result<core::KeychainAnswer>& answer) {
            m_submit->setEnabled(!answer);
            if (showOutcome(m_error, answer) && *answer == core::KeychainAnswer::Done)
                accept();
            else if (answer)
                showMessage(m_error,
                            tr("The passphrase has changed. The keychain could not be reached, so Sotto asks "
                               "for the passphrase until you turn it on again."));
        });
}

} // namespace sotto::gui
