#include "client/gui/features/welcome/restore_sheet.h"

#include "client/gui/widgets/prompts.h"

namespace sotto::gui {

RestoreSheet::RestoreSheet(CoreThread& core, QWidget* opener)
    : Sheet(tr("Restore a backup"), u"restoreSheet"_s, opener),
      m_path(makeField(tr("Backup file"), u"backupPath"_s, tr("Backup file"))),
      m_passphrase(makeSecretField(tr("The backup's passphrase"), u"backupPassphrase"_s)),
      m_server(
          makeField(tr("Server address"), u"restoreServer"_s, tr("Server address, only if it has changed"))),
      m_error(makeErrorLabel(u"restoreError"_s)), m_progress(makeProgressBar(u"restoreProgress"_s)),
      m_restore(makeButton(tr("Restore"), u"restore"_s, "primary")) {
    QPushButton* browse = makeButton(tr("Browse…"), u"browseBackup"_s);
    body().addWidget(makeLabel(
        tr("This computer takes the place of your old primary device, which stops working."), "muted"));
    body().addLayout(makeRow({m_path, browse}));
    body().addLayout(makeColumn({m_passphrase, m_server, m_error, m_progress}, 12));
    body().addLayout(makeRow({nullptr, m_restore}));
    setBusy(false);
    m_path->setFocus();

    connect(browse, &QPushButton::clicked, this, [this] {
        choosePath(this, PathKind::ExistingFile, tr("Backup file"), [this](const QString& path) {
            m_path->setText(path);
            m_passphrase->setFocus();
        });
    });
    connect(m_path, &QLineEdit::returnPressed, m_passphrase, qOverload<>(&QWidget::setFocus));
    for (const QLineEdit* field : {m_passphrase, m_server})
        connect(field, &QLineEdit::returnPressed, m_restore, &QPushButton::click);
    connect(m_restore, &QPushButton::clicked, this, [this, &core] {
        m_passphrase->setFocus();
        showMessage(m_error, {});
        setBusy(true);
        core.restore(m_path->text(), m_server->text().trimmed(), m_passphrase->text());
    });
    connect(&core, &CoreThread::joinProgressed, this,
            [this](core::EnrolmentStep /*step*/, int percent) { m_progress->setValue(percent); });
    connect(&core, &CoreThread::joinFailed, this, [this](const Error& error) {
        setBusy(false);
        showMessage(m_error, core::describe(error));
    });
}

void RestoreSheet::reject() {
    if (m_restore->isEnabled())
        Sheet::reject();
}

void RestoreSheet::setBusy(bool busy) {
    m_restore->setEnabled(!busy);
    m_progress->setVisible(busy);
    m_progress->setValue(0);
}

} // namespace sotto::gui
