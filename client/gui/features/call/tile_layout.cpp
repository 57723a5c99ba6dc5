#include "client/gui/features/call/tile_layout.h"

namespace sotto::gui {
namespace {

constexpr int TileGap = 6;
constexpr int LowestStrip = 54;
constexpr int HighestStrip = 126;

QList<QRect> rowsOfTiles(const QRect& area, QSize tile, int count, int columns) {
    const QSize step = tile + QSize(TileGap, TileGap);
    const int rows = (count + columns - 1) / columns;
    QList<QRect> tiles;
    for (int index = 0; index < count; ++index) {
        const int row = index / columns;
        const int inRow = std::min(columns, count - row * columns);
        const QPoint origin((area.width() + TileGap - inRow * step.width()) / 2,
                            (area.height() + TileGap - rows * step.height()) / 2);
        tiles.append(
            {area.topLeft() + origin + QPoint(index % columns * step.width(), row * step.height()), tile});
    }
    return tiles;
}

} // namespace

QList<QRect> gridOfTiles(const QRect& area, qsizetype count) {
    const int tiles = static_cast<int>(count);
    QSize best(0, 0);
    int bestColumns = 1;
    for (int columns = 1; columns <= tiles; ++columns) {
        const int rows = (tiles + columns - 1) / columns;
        const QSize cell((area.width() + TileGap) / columns - TileGap,
                         (area.height() + TileGap) / rows - TileGap);
        if (const QSize tile = QSize(16, 9).scaled(cell, Qt::KeepAspectRatio); tile.width() > best.width()) {
            best = tile;
            bestColumns = columns;
        }
    }
    return rowsOfTiles(area, best, tiles, bestColumns);
}

QList<QRect> stageOfTiles(const QRect& area, qsizetype count) {
    if (count <= 1)
        return QList<QRect>(count, area);
    const int height = std::clamp(area.height() / 6, LowestStrip, HighestStrip);
    const QSize tile(height * 16 / 9, height);
    const int shown =
        std::clamp((area.width() + TileGap) / (tile.width() + TileGap), 1, static_cast<int>(count) - 1);
    return QList{area.adjusted(0, 0, 0, -height - TileGap)} +
           rowsOfTiles(area.adjusted(0, area.height() - height, 0, 0), tile, shown, shown);
}

} // namespace sotto::gui
