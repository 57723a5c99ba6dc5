#pragma once

#include <QList>
#include <QRect>

namespace sotto::gui {

/// As large as `count` tiles of 16:9 can be in `area`, in centred rows.
QList<QRect> gridOfTiles(const QRect& area, qsizetype count);
/// The first fills most of `area`, and as many of the others as fit stand in a row below it.
QList<QRect> stageOfTiles(const QRect& area, qsizetype count);

} // namespace sotto::gui
