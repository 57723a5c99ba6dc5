#include "client/gui/features/settings/backup_sheet.h"

#include "client/core/api/backups.h"
#include "client/core/api/devices.h"
#include "client/core/api/integrity.h"
#include "client/gui/widgets/prompts.h"

namespace sotto::gui {

BackupSheet::BackupSheet(CoreThread& core, QWidget* opener)
    : Sheet(tr("Backup"), u"backupSheet"_s, opener), m_core(core),
      m_passphrase(makeSecretField(tr("Your passphrase"), u"backupPassphrase"_s)),
      m_error(makeErrorLabel(u"backupError"_s)), m_written(makeLabel({}, "", u"backupWritten"_s)),
      m_busy(makeProgressBar(u"backupProgress"_s)),
      m_write(makeButton(tr("Save a backup…"), u"writeBackup"_s, "primary")) {
    body().addLayout(makeColumn(
        {makeLabel(tr("One file, encrypted with your passphrase, brings your account and history "
                      "back on another computer. The files that this computer keeps are in it too."),
                   "muted"),
         m_passphrase, m_error, m_written, m_busy},
        12));
    body().addLayout(makeRow({nullptr, m_write}));
    m_written->hide();
    m_busy->setRange(0, 0);
    m_busy->hide();
    m_passphrase->setFocus();
    connect(m_passphrase, &QLineEdit::returnPressed, m_write, &QPushButton::click);
    connect(m_write, &QPushButton::clicked, this, [this] {
        choosePath(
            this, PathKind::NewFile, tr("Save a backup"), [this](const QString& path) { write(path); },
            u"sotto-%1.backup"_s.arg(QDate::currentDate().toString(Qt::ISODate)));
    });

    using Devices = QList<core::Device>;
    core.call<Devices>(
        this, [](core::Client& client) { return client.devices().list(); },
        [this](const Result<Devices>& devices) {
            const auto isLinked = [](const core::Device& device) {
                return device.current && !device.primary;
            };
            if (!devices || std::ranges::none_of(*devices, isLinked))
                return;
            setFocus();
            m_passphrase->hide();
            m_write->hide();
            showMessage(m_error, core::describe({ErrorCode::NotPrimary}));
        });
}

void BackupSheet::write(const QString& path) {
    m_passphrase->setFocus();
    m_write->setEnabled(false);
    m_busy->show();
    m_core.call<qint64>(
        this,
        [path, secret = shareSecret(m_passphrase->text())](core::Client& client) -> Result<qint64> {
            const auto damagedFiles = client.backups().write(path, *secret);
            const auto rows = damagedFiles ? client.integrity().skipped() : damagedFiles;
            if (!rows)
                return rows.error();
            return *rows + *damagedFiles;
        },
        [this, path](const Result<qint64>& skipped) {
            m_write->setEnabled(true);
            m_busy->hide();
            m_passphrase->clear();
            showMessage(m_written, showOutcome(m_error, skipped) ? tr("Saved as %1").arg(path) : QString());
            if (skipped)
                showSkipped(m_error, *skipped);
        });
}

} // namespace sotto::gui
