#include "client/gui/features/settings/settings_sheet.h"

#include "client/gui/features/files/storage_sheet.h"
#include "client/gui/features/settings/backup_sheet.h"
#include "client/gui/features/settings/devices_sheet.h"
#include "client/gui/features/settings/general_sheet.h"
#include "client/gui/features/settings/privacy_sheet.h"
#include "client/gui/features/settings/profile_sheet.h"

namespace sotto::gui {
namespace {

constexpr int SectionListWidth = 170;

} // namespace

SettingsSheet::SettingsSheet(Workspace& workspace, Preferences& preferences, QWidget* parent)
    : Sheet(tr("Settings"), u"settingsSheet"_s, parent, Place::Page),
      m_columns(parent->width() < SectionListWidth + theme::SheetWidth ? 3 : 1), m_list(new QGridLayout),
      m_page(new QWidget) {
    CoreThread& core = workspace.core;
    m_page->setLayout(makeColumn({}));
    m_list->setSpacing(2);
    m_list->setAlignment(Qt::AlignTop);
    m_list->setColumnMinimumWidth(0, m_columns == 1 ? SectionListWidth : 0);
    QBoxLayout* parts = m_columns == 1 ? makeRow({}, 16) : makeColumn({});
    parts->addLayout(m_list);
    parts->addWidget(m_page, 1);
    body().addLayout(parts, 1);
    addSection(tr("General"), u"generalSettings"_s,
               [this, &core, &preferences] { return new GeneralSheet(core, preferences, this); });
    addSection(tr("Profile"), u"profileSettings"_s,
               [this, &workspace] { return new ProfileSheet(workspace, this); });
    addSection(tr("Privacy"), u"privacySettings"_s,
               [this, &core, &preferences] { return new PrivacySheet(core, preferences, this); });
    addSection(tr("Devices"), u"deviceSettings"_s, [this, &core] { return new DevicesSheet(core, this); });
    addSection(tr("Backup"), u"backupSettings"_s, [this, &core] { return new BackupSheet(core, this); });
    addSection(tr("Storage"), u"storageSettings"_s,
               [this, &workspace] { return new StorageSheet(workspace, StorageSheet::Side::Server, this); });
}

void SettingsSheet::addSection(const QString& title, const QString& name,
                               const std::function<Sheet*()>& make) {
    QPushButton* button = makeChoice(title, name, false);
    setLook(button, "section");
    m_list->addWidget(button, m_list->count() / m_columns, m_list->count() % m_columns);
    if (!m_buttons.buttons().isEmpty())
        setTabOrder(m_buttons.buttons().last(), button);
    connect(button, &QPushButton::clicked, this, [this, make] { showSection(make()); });
    m_buttons.addButton(button);
}

void SettingsSheet::open() {
    Sheet::open();
    m_buttons.buttons().first()->click();
}

void SettingsSheet::showSection(Sheet* section) {
    if (Sheet* before = std::exchange(m_section, section))
        before->reject();
    connect(section, &QDialog::finished, this, [this, section](int result) {
        if (m_section != section)
            return;
        m_section = nullptr;
        result == Accepted ? m_buttons.checkedButton()->click() : reject();
    });
    section->openIn(*m_page);
    // The arrow keys go on through the list.
    m_buttons.checkedButton()->setFocus();
}

} // namespace sotto::gui
