#include "client/gui/features/timeline/bubble.h"
#include "client/gui/images/pictures.h"
#include "client/gui/theme/icons.h"

#include <QPainter>
#include <QPainterPath>
#include <QStyle>

namespace sotto::gui {
namespace {

/// A rounded rectangle whose right corners may be tighter than its left ones.
QPainterPath bubbleOutline(QSizeF size, qreal topRight, qreal bottomRight) {
    const qreal round = 2.0 * theme::BubbleRadius;
    QPainterPath path({theme::BubbleRadius, 0});
    path.arcTo(0, 0, round, round, 90, 90);
    path.arcTo(0, size.height() - round, round, round, 180, 90);
    path.arcTo(size.width() - (2 * bottomRight), size.height() - (2 * bottomRight), 2 * bottomRight,
               2 * bottomRight, 270, 90);
    path.arcTo(size.width() - (2 * topRight), 0, 2 * topRight, 2 * topRight, 0, 90);
    path.closeSubpath();
    return path;
}

QPainterPath roundedBox(const QRect& rect, qreal radius) {
    QPainterPath path;
    path.addRoundedRect(rect, radius, radius);
    return path;
}

struct BubbleInk {
    QColor text;
    QColor muted;
    QColor accent;
    /// Behind quotes and reactions.
    QColor inset;
};

BubbleInk bubbleInk(bool outgoing) {
    const theme::Colors& c = theme::colors();
    return outgoing ? BubbleInk{c.onAccent, c.onAccentMuted, c.onAccent, c.accentInset}
                    : BubbleInk{c.text, c.muted, c.accentText, c.surface};
}

void writeElided(QPainter& painter, const QRect& rect, const QString& text, const QFont& font,
                 const QColor& color) {
    painter.setFont(font);
    painter.setPen(color);
    painter.drawText(rect, Qt::AlignLeft | Qt::AlignVCenter | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, rect.width()));
}

} // namespace

void Bubble::paint(QPainter& painter, const QRect& visible, TextRange selection,
                   const QImage& picture) const {
    const theme::Colors& colors = theme::colors();
    const BubbleInk ink = bubbleInk(m_entry.outgoing);
    paintOutline(painter);
    if (!m_sender.isNull())
        writeElided(painter, m_sender, m_style.sender, theme::strongFont(theme::captionFont(m_font)),
                    ink.accent);
    if (!m_quote.isNull())
        paintQuote(painter);
    if (m_entry.file)
        paintFile(painter, picture);

    QTextCharFormat selected;
    selected.setBackground(m_entry.outgoing ? colors.onAccent : colors.accent);
    selected.setForeground(m_entry.outgoing ? colors.accent : colors.onAccent);
    painter.setPen(ink.text);
    m_text->paint(painter, m_textRect.topLeft(), visible, selection, selected);
    paintChips(painter);
    paintStatus(painter);
}

void Bubble::paintOutline(QPainter& painter) const {
    const theme::Colors& colors = theme::colors();
    QPainterPath outline =
        bubbleOutline(m_size, m_style.joinsPrevious ? theme::BubbleJoinRadius : theme::BubbleRadius,
                      m_style.joinsNext ? theme::BubbleJoinRadius : theme::BubbleRadius);
    if (m_entry.outgoing == (m_style.direction == Qt::RightToLeft))
        outline = QTransform(-1, 0, 0, 1, m_size.width(), 0).map(outline);
    const QColor& outgoingFill = hasFailed() ? colors.danger : colors.accent;
    painter.fillPath(outline, m_entry.outgoing ? outgoingFill : colors.raised);
}

void Bubble::paintQuote(QPainter& painter) const {
    const BubbleInk ink = bubbleInk(m_entry.outgoing);
    painter.fillPath(roundedBox(m_quote, 6), ink.inset);
    const QRect bar = QStyle::alignedRect(m_style.direction, Qt::AlignLeft, {3, m_quote.height()}, m_quote);
    painter.fillPath(roundedBox(bar, 1.5), ink.accent);

    const QString from = m_entry.quote.value_or(core::Quote()).from;
    const QRect inside = m_quote.adjusted(10, 4, -10, -4);
    const int half = from.isEmpty() ? 0 : inside.height() / 2;
    writeElided(painter, inside.adjusted(0, 0, 0, -half), from, theme::strongFont(theme::captionFont(m_font)),
                ink.accent);
    writeElided(painter, inside.adjusted(0, half, 0, 0), quoteText(), theme::captionFont(m_font), ink.text);
}

void Bubble::paintFile(QPainter& painter, const QImage& picture) const {
    const BubbleInk ink = bubbleInk(m_entry.outgoing);
    painter.fillPath(roundedBox(m_file, m_file.height() / 2.0), ink.inset);
    paintIcon(painter, m_file.adjusted(8, 8, -8, -8), u"save"_s, ink.accent);
    painter.setFont(theme::captionFont(m_font));
    painter.setPen(ink.muted);
    painter.drawText(m_note, Qt::AlignLeft | Qt::TextWordWrap, m_style.fileNote);
    if (m_picture.isNull())
        return;
    const QPainterPath box = roundedBox(m_picture, 10);
    painter.fillPath(box, ink.inset);
    if (picture.isNull()) {
        painter.drawText(m_picture, Qt::AlignCenter, tr("Picture"));
    } else {
        paintPicture(painter, box, picture);
    }
}

void Bubble::paintChips(QPainter& painter) const {
    const BubbleInk ink = bubbleInk(m_entry.outgoing);
    painter.setPen(ink.text);
    for (const Chip& chip : m_chips) {
        const QPainterPath pill = roundedBox(chip.rect, chip.rect.height() / 2.0);
        painter.fillPath(pill, ink.inset);
        if (chip.people.contains(m_style.reader))
            painter.strokePath(pill, QPen(ink.accent, 1.5));
        const QRect inside = chip.rect.adjusted(8, 0, -8, 0);
        painter.setFont(theme::emojiFont(m_font));
        painter.drawText(inside, Qt::AlignLeft | Qt::AlignVCenter, chip.emoji);
        painter.setFont(m_font);
        painter.drawText(inside, Qt::AlignRight | Qt::AlignVCenter, chipCount(chip));
    }
}

void Bubble::paintStatus(QPainter& painter) const {
    const QColor ink = bubbleInk(m_entry.outgoing).muted;
    painter.setFont(theme::statusFont(m_font));
    painter.setPen(ink);
    painter.drawText(m_status, Qt::AlignLeft | Qt::AlignVCenter | Qt::TextDontClip, statusText());
    const int side = m_status.height() + 1;
    QRect place(m_status.right() + 1 - side, m_status.top(), side, side);
    for (const QString& icon : statusIcons()) {
        paintIcon(painter, QStyle::visualRect(m_style.direction, m_status, place), icon, ink);
        place.translate(-side - 2, 0);
    }
}

} // namespace sotto::gui
