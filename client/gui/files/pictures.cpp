#include "client/gui/files/pictures.h"

#include <QBuffer>
#include <QImageReader>
#include <QPainter>
#include <QPainterPath>

namespace sotto::gui {

QImage decodePicture(QIODevice& source, QSize bounds) {
    constexpr qint64 MostPixels = 32'000'000;
    // Named here, so that no other format's code ever sees the bytes.
    for (const char* format : {"png", "jpeg", "gif"}) {
        source.seek(0);
        QImageReader reader(&source, format);
        reader.setAutoDetectImageFormat(false);
        reader.setAutoTransform(true);
        if (!reader.canRead())
            continue;
        const QSize size = reader.size();
        if (size.isEmpty() || qint64{size.width()} * size.height() > MostPixels)
            return {};
        if (size.boundedTo(bounds) != size)
            reader.setScaledSize(size.scaled(bounds, Qt::KeepAspectRatio).expandedTo({1, 1}));
        return reader.read();
    }
    return {};
}

QImage decodePicture(QByteArray bytes, QSize bounds) {
    QBuffer buffer(&bytes);
    buffer.open(QIODevice::ReadOnly);
    return decodePicture(buffer, bounds);
}

QByteArray encodePicture(const QImage& picture, const char* format) {
    QBuffer buffer;
    picture.save(&buffer, format);
    return buffer.data();
}

void paintPicture(QPainter& painter, const QPainterPath& shape, const QImage& picture) {
    const QRectF box = shape.boundingRect();
    const qreal scale = std::max(box.width() / picture.width(), box.height() / picture.height());
    const QPointF corner = box.center() - (QPointF(picture.width(), picture.height()) * scale / 2);
    QBrush brush(picture);
    brush.setTransform(QTransform(scale, 0, 0, scale, corner.x(), corner.y()));
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.fillPath(shape, brush);
}

} // namespace sotto::gui
