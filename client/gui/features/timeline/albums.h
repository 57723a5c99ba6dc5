#pragma once

#include "client/gui/features/timeline/timeline_row.h"

namespace sotto::gui {

/// Sets the tiles of the pictures that were sent together. There is a placement for each entry.
void arrangeAlbums(const QList<core::Entry>& entries, std::vector<TimelineRow::Placement>& placements);

} // namespace sotto::gui
