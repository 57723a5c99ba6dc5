#include "client/gui/state/portraits.h"

#include "client/core/api/persona.h"
#include "client/core/api/rooms.h"
#include "client/gui/images/pictures.h"
#include "client/gui/media/decoder.h"

#include <QFile>
#include <QPainter>

namespace sotto::gui {

Portraits::Portraits(CoreThread& core, const QString& ownName) : m_core(core) {
    connect(&core, &CoreThread::accountChanged, this, [this, ownName] {
        m_portraits[ownName].revision = -1;
        Q_EMIT changed();
    });
}

QImage Portraits::of(const QString& name, qint64 revision) {
    Portrait& portrait = m_portraits[name];
    if (std::exchange(portrait.revision, revision) != revision) {
        m_core.call<QByteArray>(
            this,
            [name](core::Client& client) {
                return core::isRoomId(name) ? client.rooms().picture(name) : client.persona().avatar(name);
            },
            [this, name, revision](const Result<QByteArray>& file) {
                decodeStillLater(
                    Decoder::Kind::Picture, [file] { return file ? *file : QByteArray(); }, {Side, Side},
                    this,
                    [this, name, revision](const Still& still) {
                        if (m_portraits[name].revision == revision)
                            m_portraits[name].picture = still.picture;
                        Q_EMIT changed();
                    });
            });
    }
    return portrait.picture;
}

Result<QByteArray> avatarFrom(const QString& path) {
    if (path.isEmpty())
        return QByteArray();
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return Error{ErrorCode::FileUnreadable, u"%1: %2"_s.arg(path, file.errorString())};
    const QImage picture =
        decodePicture(file.read(std::min(file.size(), core::LargestShownFile)), {1024, 1024});
    if (picture.isNull())
        return ErrorCode::BadAvatar;
    const int side = std::min(picture.width(), picture.height());
    const QImage square =
        picture.copy((picture.width() - side) / 2, (picture.height() - side) / 2, side, side)
            .scaled(Portraits::Side, Portraits::Side, Qt::KeepAspectRatio, Qt::SmoothTransformation);
    QImage drawn(square.size(), QImage::Format_RGB888);
    drawn.fill(backdropFor(square));
    QPainter(&drawn).drawImage(0, 0, square);
    return encodePicture(drawn, "png");
}

} // namespace sotto::gui
