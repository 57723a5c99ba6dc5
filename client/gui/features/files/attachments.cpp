#include "client/gui/features/files/attachments.h"

#include "client/core/api/files.h"
#include "client/gui/features/files/send_sheet.h"
#include "client/gui/images/pictures.h"
#include "client/gui/widgets/prompts.h"

#include <QFileInfo>
#include <QMimeData>
#include <QUrl>

namespace sotto::gui {
namespace {

QStringList localPaths(const QMimeData& data) {
    QStringList paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile())
            paths << url.toLocalFile();
    }
    return paths;
}

QList<Offer> offersOf(const QStringList& paths) {
    QList<Offer> offers;
    for (const QString& path : paths)
        offers.append({QFileInfo(path).fileName(), path});
    return offers;
}

} // namespace

void Attachments::choose(Workspace& workspace, const QString& to, QWidget* opener) {
    chooseFiles(opener, tr("Send files"), [&workspace, to, opener](const QStringList& paths) {
        if (!paths.isEmpty())
            (new SendSheet(workspace, to, offersOf(paths), opener))->open();
    });
}

bool Attachments::areIn(const QMimeData& data) {
    // Office programs put a picture of copied text beside the text itself.
    return !localPaths(data).isEmpty() || (data.hasImage() && data.text().isEmpty());
}

void Attachments::offer(Workspace& workspace, const QString& to, const QMimeData& data, QWidget* opener) {
    QList<Offer> offers = offersOf(localPaths(data));
    if (offers.isEmpty())
        offers.append({tr("picture.png"), {}, encodePicture(data.imageData().value<QImage>(), "png")});
    (new SendSheet(workspace, to, offers, opener))->open();
}

void Attachments::offerText(Workspace& workspace, const QString& to, const QString& text, QWidget* opener) {
    (new SendSheet(workspace, to, {{tr("text.txt"), {}, text.toUtf8()}}, opener))->open();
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
