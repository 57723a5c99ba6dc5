#include "client/gui/timeline/timeline_row.h"

#include "client/gui/theme/icons.h"
#include "client/gui/timeline/entry_wording.h"

#include <QPainter>
#include <QPainterPath>
#include <QStyle>

namespace sotto::gui {
namespace {

constexpr auto LongestPauseInRun = 3min;
constexpr int FirstTextBudget = 1900;
constexpr int LargestTextStep = 24000;
constexpr int StatusGap = 8;
constexpr int NoticeFlags = Qt::AlignCenter | Qt::TextWordWrap;

QFont statusFont(const QFont& base) {
    QFont font = theme::captionFont(base);
    font.setPixelSize(font.pixelSize() - 1);
    return font;
}

/// A rounded rectangle whose right corners may be tighter than its left ones.
QPainterPath bubbleOutline(const QRectF& rect, qreal topRight, qreal bottomRight) {
    const qreal round = 2.0 * theme::BubbleRadius;
    QPainterPath path({rect.left() + theme::BubbleRadius, rect.top()});
    path.arcTo(rect.left(), rect.top(), round, round, 90, 90);
    path.arcTo(rect.left(), rect.bottom() - round, round, round, 180, 90);
    path.arcTo(rect.right() - (2 * bottomRight), rect.bottom() - (2 * bottomRight), 2 * bottomRight,
               2 * bottomRight, 270, 90);
    path.arcTo(rect.right() - (2 * topRight), rect.top(), 2 * topRight, 2 * topRight, 0, 90);
    path.closeSubpath();
    return path;
}

void paintPill(QPainter& painter, const QRect& rect, const QString& text, const QColor& fill,
               const QColor& ink) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(fill);
    painter.drawRoundedRect(rect, rect.height() / 2.0, rect.height() / 2.0);
    painter.setPen(ink);
    painter.drawText(rect, Qt::AlignCenter, text);
}

} // namespace

TimelineRow::TimelineRow(core::Entry entry, const QFont& font)
    : m_entry(std::move(entry)), m_font(font), m_budget(FirstTextBudget) {
    const QDateTime time = EntryWording::localTime(m_entry);
    m_date = time.date();
    m_clock = EntryWording::clock(time.time());
}

bool TimelineRow::runsInto(const TimelineRow& next) const {
    const core::Entry& other = next.m_entry;
    return m_entry.kind == core::EntryKind::Text && other.kind == core::EntryKind::Text &&
           m_entry.outgoing == other.outgoing && m_entry.from == other.from && m_date == next.m_date &&
           other.time >= m_entry.time - LongestPauseInRun && other.time <= m_entry.time + LongestPauseInRun;
}

void TimelineRow::arrange(const Placement& placement, core::DeliveryState delivery) {
    if (placement == m_placement && delivery == m_entry.delivery)
        return;
    m_placement = placement;
    m_entry.delivery = delivery;
    layOut();
}

void TimelineRow::showMore() {
    const int more = std::min(3 * m_budget, LargestTextStep);
    m_budget += more;
    m_text->extend(more);
    layOut();
}

bool TimelineRow::hasFailed() const {
    return m_entry.outgoing && m_entry.delivery == core::DeliveryState::Failed;
}

QString TimelineRow::noticeText() const {
    const QString event = EntryWording::event(m_entry);
    const bool isHeldUp =
        hasFailed() || (m_entry.outgoing && m_entry.delivery == core::DeliveryState::Sending);
    return isHeldUp && m_entry.text.isEmpty()
               ? tr("%1 · %2").arg(event, EntryWording::delivery(m_entry.delivery))
               : event;
}

QString TimelineRow::statusText() const {
    return hasFailed() ? EntryWording::delivery(m_entry.delivery) : m_clock;
}

QString TimelineRow::buttonText() const {
    if (m_entry.kind == core::EntryKind::KeyChanged)
        return tr("View safety number");
    return m_text && m_text->isCut() ? tr("Show more") : QString();
}

/// Adds a centred part to the bottom of the row.
QRect TimelineRow::stack(int gap, QSize size) {
    const QRect rect({(m_placement.width - size.width()) / 2, m_height + gap}, size);
    m_height += gap + size.height();
    return rect;
}

void TimelineRow::layOut() {
    const QFontMetrics strong(theme::strongFont(theme::captionFont(m_font)));
    const int innerWidth = m_placement.width - (2 * theme::TimelineMargin);
    m_height = 0;
    m_day = m_marker = m_notice = m_button = {};
    if (m_placement.startsDay)
        m_day = stack(14, {innerWidth, strong.height() + 8});
    if (m_placement.hasMarker)
        m_marker = stack(theme::GapBetweenRuns, {innerWidth, strong.height() + 8});
    if (m_entry.kind != core::EntryKind::Text) {
        const QRect text = QFontMetrics(theme::captionFont(m_font))
                               .boundingRect({0, 0, innerWidth - 24, 0}, NoticeFlags, noticeText());
        m_notice = stack(theme::GapBetweenRuns, text.size() + QSize(26, 10));
    }
    if (!m_entry.text.isEmpty())
        layOutBubble();
    if (const QString label = buttonText(); !label.isEmpty()) {
        m_button = stack(6, {strong.horizontalAdvance(label) + 28, strong.height() + 14});
        if (m_text)
            m_button.moveCenter({m_bubble.center().x(), m_button.center().y()});
    }
}

void TimelineRow::layOutBubble() {
    constexpr int LeastOppositeMargin = 56;
    const int wrapWidth = std::clamp(m_placement.width - theme::TimelineMargin - LeastOppositeMargin, 120,
                                     theme::BubbleMaxWidth) -
                          (2 * theme::BubblePaddingX);
    if (!m_text || wrapWidth != m_wrapWidth) {
        const QColor link = m_entry.outgoing ? theme::colors().onAccent : theme::colors().accentText;
        m_text = std::make_unique<MessageText>(m_entry.text, m_budget, m_font, link, wrapWidth);
        m_wrapWidth = wrapWidth;
    }

    const QFontMetrics metrics(statusFont(m_font));
    const QSize status(metrics.horizontalAdvance(statusText()) +
                           (m_entry.outgoing ? metrics.height() + 4 : 0),
                       metrics.height());
    const int withStatus = m_text->lastLineReach(m_placement.direction) + StatusGap + status.width();
    QSize content = m_text->size().expandedTo({withStatus <= wrapWidth ? withStatus : status.width(), 0});
    if (withStatus > wrapWidth)
        content.rheight() += status.height();

    const QMargins padding(theme::BubblePaddingX, theme::BubblePaddingY, theme::BubblePaddingX,
                           theme::BubblePaddingY);
    const QRect slot =
        stack(m_placement.joinsPrevious ? theme::GapInRun : theme::GapBetweenRuns,
              {m_placement.width - (2 * theme::TimelineMargin), content.grownBy(padding).height()});
    const Qt::LayoutDirection direction = m_placement.direction;
    m_bubble = QStyle::alignedRect(direction, m_entry.outgoing ? Qt::AlignRight : Qt::AlignLeft,
                                   content.grownBy(padding), slot);
    const QRect inside = m_bubble - padding;
    m_textOrigin = QStyle::alignedRect(direction, Qt::AlignLeft, m_text->size(), inside).topLeft();
    m_status =
        QStyle::alignedRect(direction, Qt::AlignRight | Qt::AlignBottom, status, inside).translated(0, 1);
}

void TimelineRow::paint(QPainter& painter, const QRect& visible, TextRange selection, bool focused) const {
    const theme::Colors& colors = theme::colors();
    paintHeadings(painter);
    if (!m_button.isNull())
        paintPill(painter, m_button, buttonText(), colors.accentSoft, colors.accentText);
    if (!m_notice.isNull()) {
        const bool warns = m_entry.kind == core::EntryKind::KeyChanged ||
                           m_entry.kind == core::EntryKind::Lost || hasFailed();
        painter.setPen(Qt::NoPen);
        painter.setBrush(warns ? colors.warningSoft : colors.sidebar);
        painter.drawRoundedRect(m_notice, 12, 12);
        painter.setFont(theme::captionFont(m_font));
        painter.setPen(warns ? colors.warningText : colors.muted);
        painter.drawText(m_notice.adjusted(12, 0, -12, 0), NoticeFlags, noticeText());
    }
    if (m_text)
        paintBubble(painter, visible, selection);
    if (focused) {
        painter.setPen(QPen(colors.text, 2));
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(m_text ? m_bubble : m_notice, 12, 12);
    }
}

void TimelineRow::paintHeadings(QPainter& painter) const {
    const theme::Colors& colors = theme::colors();
    painter.setFont(theme::strongFont(theme::captionFont(m_font)));
    if (!m_day.isNull()) {
        painter.setPen(colors.muted);
        painter.drawText(m_day, Qt::AlignCenter, EntryWording::day(m_date));
    }
    if (!m_marker.isNull())
        paintPill(painter, m_marker, tr("Unread messages"), colors.accentSoft, colors.accentText);
}

void TimelineRow::paintBubble(QPainter& painter, const QRect& visible, TextRange selection) const {
    const theme::Colors& colors = theme::colors();
    QPainterPath outline =
        bubbleOutline(m_bubble, m_placement.joinsPrevious ? theme::BubbleJoinRadius : theme::BubbleRadius,
                      m_placement.joinsNext ? theme::BubbleJoinRadius : theme::BubbleRadius);
    if (m_entry.outgoing == (m_placement.direction == Qt::RightToLeft))
        outline = QTransform(-1, 0, 0, 1, 2 * QRectF(m_bubble).center().x(), 0).map(outline);
    const QColor& outgoingFill = hasFailed() ? colors.danger : colors.accent;

    painter.save();
    // Stacked accents must not spill over other messages.
    painter.setClipRect(m_bubble & visible);
    painter.fillPath(outline, m_entry.outgoing ? outgoingFill : colors.raised);
    QTextCharFormat selected;
    selected.setBackground(m_entry.outgoing ? colors.onAccent : colors.accent);
    selected.setForeground(m_entry.outgoing ? colors.accent : colors.onAccent);
    painter.setPen(m_entry.outgoing ? colors.onAccent : colors.text);
    m_text->paint(painter, m_textOrigin, visible, selection, selected);
    paintStatus(painter);
    painter.restore();
}

void TimelineRow::paintStatus(QPainter& painter) const {
    const QColor& ink = m_entry.outgoing ? theme::colors().onAccentMuted : theme::colors().muted;
    painter.setFont(statusFont(m_font));
    painter.setPen(ink);
    painter.drawText(m_status, Qt::AlignLeft | Qt::AlignVCenter | Qt::TextDontClip, statusText());
    if (!m_entry.outgoing)
        return;
    const QSize icon(m_status.height() + 1, m_status.height() + 1);
    paintIcon(painter,
              QStyle::alignedRect(m_placement.direction, Qt::AlignRight | Qt::AlignVCenter, icon, m_status),
              EntryWording::deliveryIcon(m_entry.delivery), ink);
}

} // namespace sotto::gui
