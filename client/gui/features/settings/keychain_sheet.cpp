#include "client/gui/features/settings/keychain_sheet.h"

#include "client/gui/widgets/prompts.h"

namespace sotto::gui {

KeychainSheet::KeychainSheet(CoreThread& core, QWidget* opener)
    : Sheet(tr("Keychain"), u"keychainSheet"_s, opener), m_core(core),
      m_state(makeLabel({}, "strong", u"keychainState"_s)),
      m_passphrase(makeSecretField(tr("Your passphrase"), u"keychainPassphrase"_s)),
      m_error(makeErrorLabel(u"keychainError"_s)),
      m_toggle(makeButton(tr("Turn on"), u"toggleKeychain"_s, "primary")) {
    body().addLayout(
        makeColumn({m_state,
                    makeLabel(tr("With the keychain, anyone who can use your desktop session can "
                                 "unlock Sotto without the passphrase."),
                              "muted"),
                    m_passphrase, m_error},
                   12));
    body().addLayout(makeRow({nullptr, m_toggle}));
    m_toggle->setEnabled(false);
    connect(m_passphrase, &QLineEdit::returnPressed, m_toggle, &QPushButton::click);
    connect(m_toggle, &QPushButton::clicked, this, &KeychainSheet::toggle);
    load();
}

void KeychainSheet::load() {
    m_core.call<bool>(
        this, [](core::Client& client) { return client.keychain().isOn(); },
        [this](const Result<bool>& on) {
            m_on = on && *on;
            m_state->setText(m_on ? tr("The keychain unlocks Sotto.")
                                  : tr("Only the passphrase unlocks Sotto."));
            m_passphrase->setHidden(m_on);
            m_toggle->setText(m_on ? tr("Turn off") : tr("Turn on"));
            m_toggle->setEnabled(true);
        });
}

void KeychainSheet::toggle() {
    using core::KeychainAnswer;
    setFocus();
    m_toggle->setEnabled(false);
    m_toggle->setText(tr("Waiting…"));
    m_core.ask<KeychainAnswer>(
        this,
        [on = m_on, secret = shareSecret(m_passphrase->text())](core::Client& client,
                                                                const core::Callback<KeychainAnswer>& done) {
            if (on)
                client.keychain().turnOff(60s, done);
            else
                client.keychain().turnOn(*secret, 60s, done);
        },
        [this](const Result<KeychainAnswer>& answer) {
            if (showOutcome(m_error, answer) && *answer != KeychainAnswer::Done && !m_on)
                showMessage(m_error, core::describe(*answer));
            m_passphrase->clear();
            load();
        });
}

} // namespace sotto::gui
