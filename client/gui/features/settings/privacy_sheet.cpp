#include "client/gui/features/settings/privacy_sheet.h"

#include "client/core/api/persona.h"
#include "client/gui/features/settings/keychain_sheet.h"
#include "client/gui/features/settings/passphrase_sheet.h"
#include "client/gui/state/entry_wording.h"

namespace sotto::gui {

using core::Privacy;

PrivacySheet::PrivacySheet(CoreThread& core, Preferences& preferences, QWidget* opener)
    : Sheet(tr("Privacy"), u"privacySheet"_s, opener), m_core(core) {
    body().setSpacing(8);
    addHeading(tr("Tell others"));
    addSwitch(&Privacy::deliveryReceipts, tr("When their messages reach me"), u"deliveryReceipts"_s);
    addSwitch(&Privacy::readReceipts, tr("When I have read them"), u"readReceipts"_s);
    addSwitch(&Privacy::typing, tr("When I am typing"), u"typing"_s);
    addIdleLock(preferences);

    addHeading(tr("Passphrase"));
    QPushButton* change = makeButton(tr("Change the passphrase…"), u"changePassphrase"_s);
    QPushButton* keychain = makeButton(tr("Keychain…"), u"keychainSettings"_s);
    body().addLayout(makeRow({change, keychain}));
    connect(keychain, &QPushButton::clicked, this, [this] { (new KeychainSheet(m_core, this))->open(); });
    connect(change, &QPushButton::clicked, this, [this] { (new PassphraseSheet(m_core, this))->open(); });
}

void PrivacySheet::addSwitch(bool Privacy::* field, const QString& text, const QString& name) {
    QCheckBox* box = makeSwitch(text, name, false);
    body().addWidget(box);
    m_core.call<Privacy>(
        box, [](core::Client& client) { return client.persona().privacy(); },
        [box, field](const Result<Privacy>& privacy) { box->setChecked(privacy && (*privacy).*field); });
    connect(box, &QCheckBox::clicked, this, [this, field](bool on) {
        m_core.attempt([field, on](core::Client& client) -> Result<> {
            auto privacy = client.persona().privacy();
            if (!privacy)
                return privacy.error();
            (*privacy).*field = on;
            return client.persona().setPrivacy(*privacy);
        });
    });
}

void PrivacySheet::addIdleLock(Preferences& preferences) {
    addHeading(tr("Lock when I have not used Sotto for"));
    QBoxLayout* row = makeRow({}, 2);
    body().addLayout(row);
    for (const auto limit : std::initializer_list<std::chrono::seconds>{0s, 5min, 15min, 1h}) {
        QPushButton* choice =
            makeChoice(limit == 0s ? tr("Never") : EntryWording::duration(limit),
                       u"lockAfter%1"_s.arg(limit.count()), limit == preferences.values().lockAfter);
        row->addWidget(choice);
        connect(choice, &QPushButton::toggled, this, [&preferences, limit](bool chosen) {
            if (chosen)
                preferences.set(&Preferences::Values::lockAfter, limit);
        });
    }
    QCheckBox* withSession = makeSwitch(tr("Also when the screen locks"), u"lockWithSession"_s,
                                        preferences.values().locksWithSession);
    body().addWidget(withSession);
    connect(withSession, &QCheckBox::toggled, this,
            [&preferences](bool locks) { preferences.set(&Preferences::Values::locksWithSession, locks); });
}

} // namespace sotto::gui
