#pragma once

#include <QImage>

namespace sotto::gui {

QByteArray encodePicture(const QImage& picture, const char* format);

/// What shows through a transparent picture, whatever the theme: white, or dark behind a light one.
QColor backdropFor(const QImage& picture);

/// Fills `shape` with the middle of `picture`.
void paintPicture(QPainter& painter, const QPainterPath& shape, const QImage& picture);

} // namespace sotto::gui
