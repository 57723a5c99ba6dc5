#include "client/gui/widgets/avatar.h"

#include "client/gui/images/pictures.h"
#include "client/gui/theme/theme.h"
#include "client/text/names.h"

#include <QPainter>
#include <QPainterPath>

namespace sotto::gui {
namespace {

/// Unlike qHash(), the same on every machine.
QColor colorOf(const QString& name) {
    std::size_t sum = 0;
    for (const QChar character : name)
        sum = ((sum * 257) + character.unicode()) % 1009;
    return theme::AvatarColors.at(sum % theme::AvatarColors.size());
}

} // namespace

void paintAvatar(QPainter& painter, const QRect& rect, const Face& face) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    QPainterPath disc;
    disc.addEllipse(rect);
    if (face.online) {
        const qreal radius = rect.width() * 0.12;
        const QPointF centre = QRectF(rect).bottomRight() - QPointF(radius + 1, radius + 1);
        QPainterPath gap;
        gap.addEllipse(centre, radius + 2, radius + 2);
        disc = disc.subtracted(gap);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme::colors().online);
        painter.drawEllipse(centre, radius, radius);
    }
    if (face.picture.isNull()) {
        painter.fillPath(disc, colorOf(face.name));
        QFont font = theme::strongFont(painter.font());
        font.setPixelSize(rect.height() * 2 / 5);
        painter.setFont(font);
        painter.setPen(theme::colors().onAccent);
        painter.drawText(rect, Qt::AlignCenter, text::initialsOf(face.title));
    } else {
        paintPicture(painter, disc, face.picture);
    }
    painter.restore();
}

Avatar::Avatar(int size) {
    setFixedSize(size, size);
}

void Avatar::setFace(Face face) {
    m_face = std::move(face);
    update();
}

void Avatar::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintAvatar(painter, rect(), m_face);
}

} // namespace sotto::gui
