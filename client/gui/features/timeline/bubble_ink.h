#pragma once

// What the parts of a bubble are painted with.

#include "client/gui/theme/icons.h"

#include <QPainter>
#include <QPainterPath>

namespace sotto::gui {

inline QPainterPath roundedBox(const QRect& rect, qreal radius) {
    QPainterPath path;
    path.addRoundedRect(rect, radius, radius);
    return path;
}

/// Behind what is written on a picture.
inline constexpr QColor PictureShade(0, 0, 0, 150);

struct BubbleInk {
    QColor text;
    QColor muted;
    QColor accent;
    /// Behind quotes and reactions.
    QColor inset;
};

inline BubbleInk bubbleInk(bool outgoing) {
    const theme::Colors& c = theme::colors();
    return outgoing ? BubbleInk{c.onAccent, c.onAccentMuted, c.onAccent, c.accentInset}
                    : BubbleInk{c.text, c.muted, c.accentText, c.surface};
}

inline void writeElided(QPainter& painter, const QRect& rect, const QString& text, const QFont& font,
                        const QColor& color, Qt::TextElideMode mode = Qt::ElideRight) {
    painter.setFont(font);
    painter.setPen(color);
    painter.drawText(rect, Qt::AlignLeft | Qt::AlignVCenter | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(text, mode, rect.width()));
}

} // namespace sotto::gui
