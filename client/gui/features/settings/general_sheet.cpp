#include "client/gui/features/settings/general_sheet.h"

#include "client/core/api/connectivity.h"
#include "client/gui/features/connection/address_sheet.h"
#include "client/gui/features/connection/proxy_sheet.h"
#include "client/gui/features/desktop/tray.h"
#include "client/gui/state/entry_wording.h"
#include "client/gui/widgets/prompts.h"
#include "client/platform/desktop/launchers.h"

#include <QComboBox>
#include <QSlider>

namespace sotto::gui {

using Values = Preferences::Values;

GeneralSheet::GeneralSheet(CoreThread& core, Preferences& preferences, QWidget* opener)
    : Sheet(tr("General"), u"generalSheet"_s, opener), m_preferences(preferences) {
    body().setSpacing(6);
    addTheme();
    addTextSize();
    addNotifications();
    addBehaviour(core);
    addServer(core);
}

QCheckBox* GeneralSheet::addSwitch(bool Values::* field, const QString& text, const QString& name) {
    QCheckBox* box = makeSwitch(text, name, m_preferences.values().*field);
    body().addWidget(box);
    connect(box, &QCheckBox::toggled, this, [this, field](bool on) { m_preferences.set(field, on); });
    return box;
}

void GeneralSheet::addTheme() {
    addHeading(tr("Theme"));
    QBoxLayout* row = makeRow({}, 4);
    body().addLayout(row);
    const auto addChoice = [this, row](Preferences::Theme choice, const QString& text, const QString& name) {
        QPushButton* button = makeChoice(text, name, m_preferences.values().theme == choice);
        row->addWidget(button);
        connect(button, &QPushButton::toggled, this, [this, choice](bool chosen) {
            if (chosen)
                m_preferences.set(&Values::theme, choice);
        });
    };
    addChoice(Preferences::Theme::System, tr("System"), u"systemTheme"_s);
    addChoice(Preferences::Theme::Light, tr("Light"), u"lightTheme"_s);
    addChoice(Preferences::Theme::Dark, tr("Dark"), u"darkTheme"_s);
}

void GeneralSheet::addTextSize() {
    addHeading(tr("Text size"));
    auto* slider = new QSlider(Qt::Horizontal);
    slider->setObjectName(u"textSize"_s);
    slider->setAccessibleName(tr("Text size"));
    slider->setRange(theme::MinTextSize, theme::MaxTextSize);
    slider->setPageStep(1);
    // The sheet changes size with the text, and would move the slider under the pointer.
    slider->setTracking(false);
    slider->setValue(m_preferences.values().textSize);
    QLabel* size = makeLineLabel("", u"textSizeValue"_s);
    const auto showSize = [size](int value) { size->setText(tr("%1 px").arg(value)); };
    showSize(slider->value());
    body().addLayout(makeRow({slider, size}, 14));
    connect(slider, &QSlider::sliderMoved, this, showSize);
    connect(slider, &QSlider::valueChanged, this, [this, showSize](int value) {
        showSize(value);
        m_preferences.set(&Values::textSize, value);
    });
}

void GeneralSheet::addNotifications() {
    addHeading(tr("Notifications"));
    const QCheckBox* notify = addSwitch(&Values::notify, tr("Notify me of new messages"), u"notify"_s);
    QCheckBox* withText =
        addSwitch(&Values::notifyWithText, tr("Show the sender and the text"), u"notifyWithText"_s);
    withText->setEnabled(notify->isChecked());
    connect(notify, &QCheckBox::toggled, withText, &QWidget::setEnabled);
    QCheckBox* quiet = makeSwitch(tr("Quiet hours"), u"quietHours"_s, m_preferences.values().hasQuietHours);
    connect(quiet, &QCheckBox::toggled, this,
            [this](bool on) { m_preferences.set(&Values::hasQuietHours, on); });
    const auto makeHours = [this, quiet](int Values::* field, const QString& label, const QString& name) {
        auto* hours = new QComboBox;
        hours->setObjectName(name);
        hours->setAccessibleName(label);
        for (int hour = 0; hour < 24; ++hour)
            hours->addItem(EntryWording::clock({hour, 0}));
        hours->setCurrentIndex(m_preferences.values().*field);
        hours->setEnabled(quiet->isChecked());
        connect(quiet, &QCheckBox::toggled, hours, &QWidget::setEnabled);
        connect(hours, &QComboBox::currentIndexChanged, this,
                [this, field](int hour) { m_preferences.set(field, hour); });
        return hours;
    };
    body().addLayout(makeRow({quiet, nullptr, makeHours(&Values::quietFrom, tr("Quiet from"), u"quietFrom"_s),
                              makeHours(&Values::quietUntil, tr("Quiet until"), u"quietUntil"_s)}));
}

void GeneralSheet::addBehaviour(CoreThread& core) {
    addHeading(tr("This computer"));
    addSwitch(&Values::checksSpelling, tr("Check my spelling"), u"checkSpelling"_s);
    QCheckBox* autostart = makeSwitch(tr("Start when I log in"), u"startAtLogin"_s,
                                      platform::startsAtLogin(core.profileFolder()));
    QLabel* error = makeErrorLabel(u"startError"_s);
    body().addWidget(autostart);
    body().addWidget(error);
    connect(autostart, &QCheckBox::clicked, this,
            [autostart, error, profile = core.profileFolder()](bool starts) {
                showOutcome(error, platform::setStartsAtLogin(profile, starts));
                autostart->setChecked(platform::startsAtLogin(profile));
            });
    if (Tray::isShown())
        addSwitch(&Values::closeToTray, tr("Stay in the tray when the window closes"), u"closeToTray"_s);
}

void GeneralSheet::addServer(CoreThread& core) {
    addHeading(tr("Server"));
    QLabel* address = makeLineLabel("", u"serverAddress"_s);
    QPushButton* change = makeButton(tr("Change…"), u"changeServer"_s);
    change->setAccessibleName(tr("Change the server's address"));
    QPushButton* proxy = makeButton(tr("Proxy…"), u"proxySettings"_s);
    body().addLayout(makeRow({address, nullptr, change, proxy}));
    connect(proxy, &QPushButton::clicked, this, [this, &core] { (new ProxySheet(core, this))->open(); });
    const auto showAddress = [&core, address] {
        core.call<QString>(
            address, [](core::Client& client) { return client.connectivity().serverAddress().toString(); },
            [address](const Result<QString>& text) { address->setText(*text); });
    };
    showAddress();
    connect(change, &QPushButton::clicked, this, [this, &core, showAddress] {
        auto* sheet = new AddressSheet(core, this);
        connect(sheet, &QDialog::accepted, this, showAddress);
        sheet->open();
    });
}

} // namespace sotto::gui
