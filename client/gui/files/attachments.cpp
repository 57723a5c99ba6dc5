#include "client/gui/files/attachments.h"

#include "client/core/files/files.h"
#include "client/gui/files/pictures.h"
#include "client/gui/widgets/bidi.h"
#include "client/gui/widgets/prompts.h"

#include <QFileInfo>
#include <QMimeData>
#include <QUrl>

namespace sotto::gui {
namespace {

void sendFile(CoreThread& core, const QString& to, const QString& path) {
    core.attempt([to, path](core::Client& client) { return withoutValue(client.files().send(to, path)); });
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

void Attachments::choose(CoreThread& core, const QString& to, QWidget* opener) {
    choosePath(opener, PathKind::ExistingFiles, tr("Send files"),
               [&core, to](const QString& path) { sendFile(core, to, path); });
}

bool Attachments::areIn(const QMimeData& data) {
    // Office programs put a picture of copied text beside the text itself.
    return !localPaths(data).isEmpty() || (data.hasImage() && data.text().isEmpty());
}

void Attachments::offer(Workspace& workspace, const QString& to, const QMimeData& data, QWidget* opener) {
    CoreThread& core = workspace.core;
    const QString recipient = titleOf(workspace.chats.chatWith(to));
    const QStringList paths = localPaths(data);
    if (paths.isEmpty()) {
        confirm(opener, tr("Send a picture"), tr("Send the pasted picture to %1?").arg(recipient), tr("Send"),
                [&core, to, picture = data.imageData().value<QImage>()] {
                    core.attempt([to, picture](core::Client& client) {
                        return withoutValue(
                            client.files().sendBytes(to, tr("picture.png"), encodePicture(picture, "png")));
                    });
                });
        return;
    }
    const QString what = paths.size() == 1 ? isolated(QFileInfo(paths.front()).fileName())
                                           : tr("%n files", nullptr, static_cast<int>(paths.size()));
    confirm(opener, tr("Send files"), tr("Send %1 to %2?").arg(what, recipient), tr("Send"),
            [&core, to, paths] {
                for (const QString& path : paths)
                    sendFile(core, to, path);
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
