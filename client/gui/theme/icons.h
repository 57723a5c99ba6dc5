#pragma once

#include "client/gui/theme/theme.h"

#include <QIcon>

namespace sotto::gui {

/// The outline drawing resources/icons/NAME.svg, in a colour that follows the theme.
QIcon themedIcon(const QString& name, theme::ColorRole color = &theme::Colors::muted);
/// The application's own icon, with a badge if there are unread messages.
QIcon logoIcon(int unread = 0);

void paintIcon(QPainter& painter, const QRect& rect, const QString& name, const QColor& color);

} // namespace sotto::gui
