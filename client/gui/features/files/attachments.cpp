#include "client/gui/features/files/attachments.h"

#include "client/core/api/files.h"
#include "client/gui/images/pictures.h"
#include "client/gui/widgets/bidi.h"
#include "client/gui/widgets/prompts.h"
#include "client/gui/widgets/sheet.h"
#include "client/pictures/metadata.h"
#include "client/platform/disk_file.h"

#include <QFileInfo>
#include <QMimeData>
#include <QUrl>

namespace sotto::gui {
namespace {

void sendOriginal(CoreThread& core, const QString& to, const QString& path) {
    core.attempt([to, path](core::Client& client) {
        return withoutValue(client.files().send(to, path, core::Metadata::Keep));
    });
}

bool holdsPicture(const QString& path) {
    const auto file = platform::DiskFile::openSource(path);
    std::array<std::uint8_t, pictures::SignatureSize> signature{};
    const auto start = file ? file->read(0, signature) : file.error();
    return start && pictures::isPicture(*start);
}

QStringList localPaths(const QMimeData& data) {
    QStringList paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile())
            paths << url.toLocalFile();
    }
    return paths;
}

} // namespace

void Attachments::choose(Workspace& workspace, const QString& to, QWidget* opener) {
    chooseFiles(opener, tr("Send files"), [&workspace, to, opener](const QStringList& paths) {
        offerFiles(workspace, to, paths, opener);
    });
}

bool Attachments::areIn(const QMimeData& data) {
    // Office programs put a picture of copied text beside the text itself.
    return !localPaths(data).isEmpty() || (data.hasImage() && data.text().isEmpty());
}

void Attachments::offer(Workspace& workspace, const QString& to, const QMimeData& data, QWidget* opener) {
    CoreThread& core = workspace.core;
    const QString recipient = workspace.chats.titleOf(to);
    const QStringList paths = localPaths(data);
    if (paths.isEmpty()) {
        confirm(opener, tr("Send a picture"), tr("Send the pasted picture to %1?").arg(recipient), tr("Send"),
                [&core, to, picture = data.imageData().value<QImage>()] {
                    core.attempt([to, picture](core::Client& client) {
                        return withoutValue(
                            client.files().sendBytes(to, tr("picture.png"), encodePicture(picture, "png")));
                    });
                });
    } else {
        offerFiles(workspace, to, paths, opener);
    }
}

void Attachments::offerFiles(Workspace& workspace, const QString& to, const QStringList& paths,
                             QWidget* opener) {
    const QString what = paths.size() == 1 ? isolated(QFileInfo(paths.front()).fileName())
                                           : tr("%n files", nullptr, static_cast<int>(paths.size()));
    auto* sheet = new Sheet(tr("Send files"), u"confirmSheet"_s, opener);
    QLabel* cleaned =
        makeLabel(tr("Pictures go without their place, author and camera."), "caption", u"cleaned"_s);
    QCheckBox* originals = makeSwitch(tr("Send the originals, with all of that"), u"originals"_s, false);
    QLabel* uncleaned = makeLabel(
        tr("Other files go as they are. A video or a document can tell where it was made, and by whom."),
        "caption", u"uncleaned"_s);
    QPushButton* cancel = makeButton(Sheet::tr("Cancel"), u"cancel"_s);
    QPushButton* send = makeButton(tr("Send"), u"confirm"_s, "primary");
    const QString question = tr("Send %1 to %2?").arg(what, workspace.chats.titleOf(to));
    sheet->body().addLayout(
        makeColumn({makeLabel(question, "", u"question"_s), cleaned, originals, uncleaned}));
    sheet->body().addLayout(makeRow({nullptr, cancel, send}));
    const auto pictureCount = std::ranges::count_if(paths, holdsPicture);
    cleaned->setHidden(pictureCount == 0);
    originals->setHidden(pictureCount == 0);
    uncleaned->setHidden(pictureCount == paths.size());

    QObject::connect(cancel, &QPushButton::clicked, sheet, &QDialog::reject);
    QObject::connect(send, &QPushButton::clicked, sheet, &QDialog::accept);
    QObject::connect(sheet, &QDialog::accepted, opener,
                     [&core = workspace.core, to, paths, originals, opener] {
                         for (const QString& path : paths) {
                             if (originals->isChecked())
                                 sendOriginal(core, to, path);
                             else
                                 sendCleaned(core, to, path, opener);
                         }
                     });
    sheet->open();
}

void Attachments::sendCleaned(CoreThread& core, const QString& to, const QString& path, QWidget* opener) {
    core.call<>(
        opener, [to, path](core::Client& client) { return withoutValue(client.files().send(to, path)); },
        [&core, to, path, opener](const Result<>& sent) {
            if (sent.is(ErrorCode::Uncleanable))
                confirm(opener, tr("Send the original?"),
                        core::describe({ErrorCode::Uncleanable, isolated(sent.error().detail)}),
                        tr("Send it as it is"), [&core, to, path] { sendOriginal(core, to, path); });
            else if (!sent)
                Q_EMIT core.problem(sent.error());
        });
}

void Attachments::save(CoreThread& core, const core::Entry& entry, QWidget* opener) {
    choosePath(opener, PathKind::Folder, tr("Save in a folder"),
               [&core, id = entry.id](const QString& folder) {
                   core.attempt([id, folder](core::Client& client) {
                       return withoutValue(client.files().save(id, folder));
                   });
               });
}

} // namespace sotto::gui
