#pragma once

#include "client/gui/theme/theme.h"

namespace sotto::gui::theme {

/// The look of the standard widgets. A widget chooses among the variants with its "look" property.
QString styleSheet(const Colors& colors, int textSize);

} // namespace sotto::gui::theme
