#include "client/gui/settings/settings_sheet.h"

#include "client/core/session.h"
#include "client/gui/connection/address_sheet.h"

#include <QCheckBox>
#include <QSlider>

namespace sotto::gui {

using Values = Preferences::Values;

SettingsSheet::SettingsSheet(CoreThread& core, Preferences& preferences, QWidget* parent)
    : Sheet(tr("Settings"), u"settingsSheet"_s, parent), m_preferences(preferences) {
    body().setSpacing(8);
    addTheme();
    addTextSize();
    addNotifications();
    addServer(core);
}

void SettingsSheet::addHeading(const QString& text) {
    body().addSpacing(6);
    body().addWidget(makeLabel(text, "caption"));
}

void SettingsSheet::addTheme() {
    addHeading(tr("Theme"));
    QBoxLayout* row = makeRow({}, 4);
    body().addLayout(row);
    const auto addChoice = [this, row](Preferences::Theme choice, const QString& text, const QString& name) {
        QPushButton* button = makeButton(text, name, "segment");
        row->addWidget(button);
        button->setCheckable(true);
        button->setAutoExclusive(true);
        button->setChecked(m_preferences.values().theme == choice);
        connect(button, &QPushButton::toggled, this, [this, choice](bool chosen) {
            if (chosen)
                m_preferences.set(&Values::theme, choice);
        });
    };
    addChoice(Preferences::Theme::System, tr("System"), u"systemTheme"_s);
    addChoice(Preferences::Theme::Light, tr("Light"), u"lightTheme"_s);
    addChoice(Preferences::Theme::Dark, tr("Dark"), u"darkTheme"_s);
}

void SettingsSheet::addTextSize() {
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

void SettingsSheet::addNotifications() {
    addHeading(tr("Notifications"));
    const auto addSwitch = [this](bool Values::* field, const QString& text, const QString& name) {
        auto* box = new QCheckBox(text);
        box->setObjectName(name);
        box->setFocusPolicy(Qt::TabFocus);
        box->setChecked(m_preferences.values().*field);
        body().addWidget(box);
        connect(box, &QCheckBox::toggled, this, [this, field](bool on) { m_preferences.set(field, on); });
        return box;
    };
    const QCheckBox* notify = addSwitch(&Values::notify, tr("Notify me of new messages"), u"notify"_s);
    QCheckBox* withText =
        addSwitch(&Values::notifyWithText, tr("Show the sender and the text"), u"notifyWithText"_s);
    withText->setEnabled(notify->isChecked());
    connect(notify, &QCheckBox::toggled, withText, &QWidget::setEnabled);
}

void SettingsSheet::addServer(CoreThread& core) {
    addHeading(tr("Server"));
    QLabel* address = makeLineLabel("", u"serverAddress"_s);
    QPushButton* change = makeButton(tr("Change…"), u"changeServer"_s);
    change->setAccessibleName(tr("Change the server's address"));
    body().addLayout(makeRow({address, nullptr, change}));
    const auto showAddress = [&core, address] {
        core.call<QString>(
            address, [](core::Client& client) { return client.session().serverAddress().toString(); },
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
