#include "client/gui/widgets/prompts.h"

#include "client/gui/widgets/bidi.h"
#include "client/gui/widgets/sheet.h"

#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMimeData>
#include <QStandardPaths>

namespace sotto::gui {
namespace {

QFileDialog* makeFileDialog(QWidget* opener, const QString& title) {
    auto* dialog = new QFileDialog(opener, title);
    dialog->setObjectName(u"fileDialog"_s);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    return dialog;
}

} // namespace

void confirm(QWidget* opener, const QString& title, const QString& question, const QString& action,
             const std::function<void()>& confirmed) {
    auto* sheet = new Sheet(title, u"confirmSheet"_s, opener);
    QPushButton* cancel = makeButton(Sheet::tr("Cancel"), u"cancel"_s);
    QPushButton* proceed = makeButton(action, u"confirm"_s, "primary");
    sheet->body().addWidget(makeLabel(question, "", u"question"_s));
    sheet->body().addLayout(makeRow({nullptr, cancel, proceed}));
    QObject::connect(cancel, &QPushButton::clicked, sheet, &QDialog::reject);
    QObject::connect(proceed, &QPushButton::clicked, sheet, &QDialog::accept);
    QObject::connect(sheet, &QDialog::accepted, opener, confirmed);
    sheet->open();
}

void confirmOriginal(QWidget* opener, const Error& refusal, const std::function<void()>& confirmed) {
    confirm(opener, QCoreApplication::translate("Prompts", "Send the original?"),
            core::describe({refusal.code, isolated(refusal.detail)}),
            QCoreApplication::translate("Prompts", "Send it as it is"), confirmed);
}

void choosePath(QWidget* opener, PathKind kind, const QString& title,
                const std::function<void(const QString&)>& chosen, const QString& suggestion) {
    QFileDialog* dialog = makeFileDialog(opener, title);
    switch (kind) {
    case PathKind::ExistingFile: dialog->setFileMode(QFileDialog::ExistingFile); break;
    case PathKind::NewFile:
        dialog->setAcceptMode(QFileDialog::AcceptSave);
        dialog->selectFile(suggestion);
        break;
    case PathKind::Folder:
        dialog->setFileMode(QFileDialog::Directory);
        dialog->setOption(QFileDialog::ShowDirsOnly);
        dialog->setDirectory(QStandardPaths::writableLocation(QStandardPaths::DownloadLocation));
        break;
    }
    QObject::connect(dialog, &QFileDialog::filesSelected, opener,
                     [chosen](const QStringList& paths) { std::ranges::for_each(paths, chosen); });
    dialog->open();
}

void chooseFiles(QWidget* opener, const QString& title,
                 const std::function<void(const QStringList&)>& chosen) {
    QFileDialog* dialog = makeFileDialog(opener, title);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    QObject::connect(dialog, &QFileDialog::filesSelected, opener, chosen);
    dialog->open();
}

void showSkipped(QLabel* label, qint64 rows) {
    showMessage(label,
                rows > 0 ? core::describe({ErrorCode::RowsDamaged, QLocale().toString(rows)}) : QString());
}

void copySecret(const QString& text) {
    auto* data = new QMimeData;
    data->setText(text);
    data->setData(uR"(application/x-qt-windows-mime;value="ExcludeClipboardContentFromMonitorProcessing")"_s,
                  QByteArray(4, 0));
    data->setData(u"x-kde-passwordManagerHint"_s, "secret");
    QGuiApplication::clipboard()->setMimeData(data);
}

QMenu* makeMenu(QWidget* parent, const QString& name) {
    auto* menu = new QMenu(parent);
    menu->setObjectName(name);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    return menu;
}

} // namespace sotto::gui
