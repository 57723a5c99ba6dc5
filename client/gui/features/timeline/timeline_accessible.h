#pragma once

#include <QAccessible>

namespace sotto::gui {

/// Shows every TimelineView to screen readers as a list with one item for each row. Safe to repeat.
void installTimelineAccessibility();

} // namespace sotto::gui
