#include "client/gui/features/timeline/albums.h"

namespace sotto::gui {

void arrangeAlbums(const QList<core::Entry>& entries, std::vector<TimelineRow::Placement>& placements) {
    using Tile = TimelineRow::Tile;
    const auto albumOf = [&](qsizetype index) {
        const bool isPicture =
            placements[index].showsPicture && mediaKindOf(entries[index]) == MediaKind::Picture;
        return isPicture ? entries[index].fileDetails().album : std::nullopt;
    };
    const auto fitsHalf = [&](qsizetype index) {
        const core::Entry& entry = entries[index];
        const TimelineRow::Placement& placement = placements[index];
        return placement.joinsPrevious && Bubble::isBare(entry, placement.fileNote) &&
               entry.failedFor.isEmpty() && entry.replies == 0 &&
               (entry.thread.isEmpty() || !placement.linksToThread);
    };
    for (qsizetype index = 1; index < entries.size(); ++index) {
        if (!placements[index].joinsPrevious || !albumOf(index) || albumOf(index) != albumOf(index - 1))
            continue;
        Tile& before = placements[index - 1].tile;
        const bool pairs = before != Tile::SecondHalf && fitsHalf(index - 1) && fitsHalf(index);
        before = pairs ? Tile::FirstHalf : std::max(before, Tile::Whole);
        placements[index].tile = pairs ? Tile::SecondHalf : Tile::Whole;
    }
}

} // namespace sotto::gui
