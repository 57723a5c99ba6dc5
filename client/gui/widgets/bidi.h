#pragma once

#include <QString>

namespace sotto::gui {

/// A name or title that someone chose, made safe to set among other words: on one line, without the marks
/// that override the direction of text, and fenced off if it runs right to left.
QString isolated(const QString& text);

} // namespace sotto::gui
