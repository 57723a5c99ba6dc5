#pragma once

#include <QString>

namespace sotto::e2ee {

/// Fit to be a display name or a title: one line of at most MaxLabelLength characters, or empty.
bool isLabel(const QString& text);
/// Fit to be a reaction: one character as the eye counts them, and not an ASCII one, a letter or a space.
bool isOneSymbol(const QString& text);

} // namespace sotto::e2ee
