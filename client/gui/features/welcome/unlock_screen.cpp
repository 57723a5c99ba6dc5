#include "client/gui/features/welcome/unlock_screen.h"

#include "client/core/api/keychain.h"
#include "client/core/api/wording.h"
#include "client/passphrase/rules.h"

namespace sotto::gui {

UnlockScreen::UnlockScreen(CoreThread& core)
    : FormScreen(u"unlockScreen"_s, tr("Sotto is locked"),
                 tr("New messages wait on the server until you unlock.")),
      m_core(core), m_passphrase(makeField(tr("Passphrase"), u"passphrase"_s, tr("Passphrase"))),
      m_error(makeErrorLabel(u"unlockError"_s)), m_unlock(makeButton({}, u"unlock"_s, "primary")),
      m_keychain(makeButton(tr("Unlock with the keychain"), u"useKeychain"_s)) {
    m_passphrase->setEchoMode(QLineEdit::Password);
    form().addLayout(makeColumn({m_passphrase, m_error, m_unlock, m_keychain}, 10));
    m_keychain->hide();
    connect(m_keychain, &QPushButton::clicked, this, &UnlockScreen::askKeychain);
    setFocusProxy(m_passphrase);
    setBusy(false);
    connect(m_passphrase, &QLineEdit::returnPressed, m_unlock, &QPushButton::click);
    connect(m_unlock, &QPushButton::clicked, this, [this] { unlock(m_passphrase->text()); });
}

void UnlockScreen::unlock(const QString& passphrase) {
    if (passphrase.isEmpty()) {
        showMessage(m_error, tr("Type the passphrase that you chose when you joined."));
        return;
    }
    showMessage(m_error, {});
    setBusy(true);
    m_core.open(passphrase);
}

void UnlockScreen::askKeychain() {
    const bool asked = m_core.openWithKeychain(*this, [this] {
        m_keychain->setEnabled(true);
        showMessage(m_error, tr("The keychain did not unlock Sotto. Type your passphrase."));
    });
    m_passphrase->setFocus();
    m_keychain->setVisible(asked);
    m_keychain->setEnabled(false);
}

void UnlockScreen::offerKeychain() {
    m_core.call<bool>(
        this, [](core::Client& client) { return client.keychain().isOn(); },
        [this](const Result<bool>& on) { m_keychain->setVisible(on && *on); });
}

void UnlockScreen::showFailure(const Error& error) {
    setBusy(false);
    const QString hint =
        error.code == ErrorCode::WrongPassphrase ? passphrase::unseenPartOf(m_passphrase->text()) : QString();
    showMessage(m_error, (core::describe(error) + u' ' + hint).trimmed());
    m_passphrase->setFocus();
    m_passphrase->selectAll();
}

void UnlockScreen::setBusy(bool busy) {
    m_passphrase->setReadOnly(busy);
    m_unlock->setEnabled(!busy);
    m_unlock->setText(busy ? tr("Unlocking…") : tr("Unlock"));
}

} // namespace sotto::gui
