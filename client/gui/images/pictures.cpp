#include "client/gui/images/pictures.h"

#include <QBuffer>
#include <QPainter>
#include <QPainterPath>

namespace sotto::gui {

QByteArray encodePicture(const QImage& picture, const char* format) {
    QBuffer buffer;
    picture.save(&buffer, format);
    return buffer.data();
}

QColor backdropFor(const QImage& picture) {
    constexpr int Samples = 16;
    constexpr int Light = 200;
    qint64 brightness = 0;
    qint64 opacity = 0;
    for (int index = 0; index < Samples * Samples; ++index) {
        const QColor pixel =
            picture.pixelColor(((index % Samples * 2) + 1) * picture.width() / (2 * Samples),
                               ((index / Samples * 2) + 1) * picture.height() / (2 * Samples));
        brightness += qint64{qGray(pixel.rgb())} * pixel.alpha();
        opacity += pixel.alpha();
    }
    return brightness > Light * opacity ? QColor(Qt::darkGray).darker() : QColor(Qt::white);
}

void paintPicture(QPainter& painter, const QPainterPath& shape, const QImage& picture) {
    const QRectF box = shape.boundingRect();
    const qreal scale = std::max(box.width() / picture.width(), box.height() / picture.height());
    const QPointF corner = box.center() - (QPointF(picture.width(), picture.height()) * scale / 2);
    QBrush brush(picture);
    brush.setTransform(QTransform(scale, 0, 0, scale, corner.x(), corner.y()));
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    if (picture.hasAlphaChannel())
        painter.fillPath(shape, backdropFor(picture));
    painter.fillPath(shape, brush);
}

} // namespace sotto::gui
