#include "client/gui/features/timeline/bubble.h"
#include "client/gui/features/timeline/bubble_ink.h"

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

} // namespace

void Bubble::paint(QPainter& painter, const QRect& visible, const Scene& scene) const {
    const BubbleInk ink = bubbleInk(m_entry.outgoing);
    if (!isBare())
        paintOutline(painter);
    if (!m_sender.isNull())
        writeElided(painter, m_sender, m_style.sender, theme::strongFont(theme::captionFont(m_font)),
                    bubbleInk(m_entry.outgoing && !isBare()).accent);
    if (!m_forwarded.isNull())
        writeElided(painter, m_forwarded, tr("Forwarded"), theme::captionFont(m_font), ink.muted);
    if (!m_quote.isNull())
        paintQuote(painter);
    if (!m_picture.isNull())
        paintPreview(painter, scene);
    if (!m_file.isNull())
        paintFile(painter, scene.playing);
    if (!m_track.isNull())
        paintTrack(painter, scene.playing);
    if (m_text)
        paintText(painter, visible, scene);
    paintOptions(painter);
    paintChips(painter);
    paintStatus(painter);
}

void Bubble::paintText(QPainter& painter, const QRect& visible, const Scene& scene) const {
    const theme::Colors& colors = theme::colors();
    const auto marked = [](const QColor& ink, const QColor& paper) {
        QTextCharFormat format;
        format.setForeground(ink);
        format.setBackground(paper);
        return format;
    };
    QList<MessageText::Mark> marks;
    for (const TextRange& match : scene.matches)
        marks.append({match, marked(colors.warningText, colors.warningSoft)});
    if (!scene.selection.isEmpty())
        marks.append({scene.selection, m_entry.outgoing ? marked(colors.accent, colors.onAccent)
                                                        : marked(colors.onAccent, colors.accent)});
    painter.setPen(bubbleInk(m_entry.outgoing).text);
    m_text->paint(painter, m_textRect.topLeft(), visible, marks);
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
    const QColor ink = isBare() ? QColor(Qt::white) : bubbleInk(m_entry.outgoing).muted;
    if (isBare())
        painter.fillPath(roundedBox(m_status.adjusted(-6, -2, 6, 2), (m_status.height() / 2.0) + 2),
                         hasFailed() ? theme::colors().danger : PictureShade);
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
