#pragma once

#include <QImage>

namespace sotto::gui {

/// Call it before there is a second thread.
void limitJpegMemory();

/// A PNG, JPEG or GIF, upright and no larger than `bounds`. Null if it is none of these or has too many
/// pixels, which is checked before any is decoded. Safe on any thread.
QImage decodePicture(QByteArray bytes, QSize bounds);

QByteArray encodePicture(const QImage& picture, const char* format);

/// What shows through a transparent picture, whatever the theme: white, or dark behind a light one.
QColor backdropFor(const QImage& picture);

/// Fills `shape` with the middle of `picture`.
void paintPicture(QPainter& painter, const QPainterPath& shape, const QImage& picture);

} // namespace sotto::gui
