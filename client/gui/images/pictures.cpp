#include "client/gui/images/pictures.h"

#include "client/gui/images/large_png.h"
#include "client/pictures/metadata.h"

#include <QBuffer>
#include <QColorSpace>
#include <QImageReader>
#include <QPainter>
#include <QPainterPath>

namespace sotto::gui {
namespace {

constexpr qint64 MostPixels = 256'000'000;
/// Qt decodes a PNG or a GIF whole. A JPEG shrinks meanwhile, within limitJpegMemory().
constexpr qint64 MostPixelsAtOnce = 16'000'000;

QImage decodeScaled(QImageReader& reader, ByteView bytes, QSize bounds) {
    const QSize size = reader.size();
    const qint64 pixels = qint64{size.width()} * size.height();
    if (size.isEmpty() || pixels > (reader.format() == "gif" ? MostPixelsAtOnce : MostPixels))
        return {};
    const QSize wanted = size.scaled(size.boundedTo(bounds), Qt::KeepAspectRatio).expandedTo({1, 1});
    if (reader.format() == "png" && pixels > MostPixelsAtOnce)
        return decodeLargePng(bytes, wanted);
    if (wanted != size)
        reader.setScaledSize(wanted);
    return reader.read();
}

/// Qt does this by itself for a JPEG.
QImage upright(const QImage& picture, int orientation) {
    constexpr std::array Degrees{0, 0, 180, 180, 270, 90, 90, 270};
    const bool isMirrored = orientation == 2 || orientation == 4 || orientation == 5 || orientation == 7;
    return picture.mirrored(isMirrored, false)
        .transformed(QTransform().rotate(Degrees.at(std::clamp(orientation, 1, 8) - 1)));
}

} // namespace

void limitJpegMemory() {
    // A progressive picture needs three bytes or more for each pixel. libjpeg takes its limit from here.
    qputenv("JPEGMEM", "320M");
}

QImage decodePicture(QByteArray bytes, QSize bounds) {
    QBuffer source(&bytes);
    source.open(QIODevice::ReadOnly);
    // Named here, so that no other format's code ever sees the bytes.
    for (const char* format : {"png", "jpeg", "gif"}) {
        source.seek(0);
        QImageReader reader(&source, format);
        reader.setAutoDetectImageFormat(false);
        reader.setAutoTransform(true);
        if (!reader.canRead())
            continue;
        QImage picture = decodeScaled(reader, bytes, bounds);
        if (picture.colorSpace().isValid())
            picture.convertToColorSpace(QColorSpace::SRgb);
        return reader.format() == "png" ? upright(picture, pictures::orientationOfPng(bytes)) : picture;
    }
    return {};
}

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
