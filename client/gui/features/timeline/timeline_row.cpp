#include "client/gui/features/timeline/timeline_row.h"

#include "client/gui/state/entry_wording.h"
#include "client/gui/theme/theme.h"

#include <QPainter>
#include <QStyle>

namespace sotto::gui {
namespace {

constexpr auto LongestPauseInRun = 3min;
constexpr int ReplierFace = 20;
constexpr int NoticeFlags = Qt::AlignCenter | Qt::TextWordWrap;

void paintPill(QPainter& painter, const QRect& rect, const QString& text) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme::colors().accentSoft);
    painter.drawRoundedRect(rect, rect.height() / 2.0, rect.height() / 2.0);
    painter.setPen(theme::colors().accentText);
    painter.drawText(rect, Qt::AlignCenter, text);
}

} // namespace

TimelineRow::TimelineRow(core::Entry entry, const QFont& font)
    : m_entry(std::move(entry)), m_font(font), m_date(EntryWording::localTime(m_entry).date()) {
    if (!EntryWording::body(m_entry).isEmpty())
        m_bubble = std::make_unique<Bubble>(m_entry, font);
}

bool TimelineRow::shows(const core::Entry& entry) const {
    const auto looks = [](const core::Entry& each) {
        const core::Quote quote = each.quote.value_or(core::Quote());
        return std::tuple(each.kind, each.text, each.edited, each.call, each.failedFor, each.lifetime,
                          quote.row, quote.text, each.pinned, each.replies, each.unreadReplies, each.repliers,
                          each.deletedBy, each.formatted, each.options, each.callLength);
    };
    const auto sameReaction = [](const core::Reaction& one, const core::Reaction& other) {
        return one.from == other.from && one.emoji == other.emoji;
    };
    return looks(entry) == looks(m_entry) &&
           std::ranges::equal(entry.reactions, m_entry.reactions, sameReaction);
}

bool TimelineRow::runsInto(const TimelineRow& next) const {
    const core::Entry& other = next.m_entry;
    return isMessage(m_entry) && isMessage(other) && m_entry.outgoing == other.outgoing &&
           m_entry.author == other.author && m_entry.from == other.from &&
           m_entry.importedAuthor == other.importedAuthor && m_entry.replies == 0 && m_date == next.m_date &&
           other.time >= m_entry.time - LongestPauseInRun && other.time <= m_entry.time + LongestPauseInRun;
}

void TimelineRow::arrange(const Placement& placement, const core::Entry& present) {
    if (placement == m_placement && present.delivery == m_entry.delivery && present.reach == m_entry.reach)
        return;
    m_placement = placement;
    m_entry.delivery = present.delivery;
    m_entry.reach = present.reach;
    layOut();
}

void TimelineRow::showMore() {
    m_bubble->showMore();
    layOut();
}

QRect TimelineRow::messageRect() const {
    return m_bubble ? m_bubbleRect.adjusted(0, theme::BubblePaddingY, 0, -theme::BubblePaddingY) : m_notice;
}

QRect TimelineRow::rectOf(Bubble::Part part) const {
    return m_bubble ? m_bubble->rectOf(part).translated(m_bubbleRect.topLeft()) : QRect();
}

QRect TimelineRow::avatarRect() const {
    if (!m_bubble || !m_placement.indented || m_placement.joinsNext)
        return {};
    const QRect line(0, 0, m_placement.width, m_bubbleRect.bottom() + 1);
    return QStyle::alignedRect(m_placement.direction, Qt::AlignLeft | Qt::AlignBottom,
                               {theme::BubbleAvatar, theme::BubbleAvatar},
                               line.adjusted(theme::TimelineMargin, 0, -theme::TimelineMargin, 0));
}

QString TimelineRow::noticeText() const {
    const QString event =
        m_entry.kind == core::EntryKind::Call
            ? tr("%1 · %2").arg(EntryWording::event(m_entry),
                                EntryWording::clock(EntryWording::localTime(m_entry).time()))
            : EntryWording::event(m_entry);
    const bool isHeldUp = m_entry.outgoing && m_entry.delivery == core::DeliveryState::Sending;
    return isHeldUp && !m_bubble && m_entry.kind == core::EntryKind::Request
               ? tr("%1 · %2").arg(event, EntryWording::delivery(m_entry.delivery))
               : event;
}

QString TimelineRow::failureText() const {
    // A bubble that reached nobody is red and says so, which is all there is to say between two people.
    const bool bubbleSaysAll =
        m_bubble && m_entry.delivery == core::DeliveryState::Failed &&
        (m_entry.failedFor.isEmpty() || m_entry.failedFor == QStringList{m_entry.conversation});
    return bubbleSaysAll ? QString() : EntryWording::failure(m_entry);
}

QString TimelineRow::buttonText() const {
    if (m_entry.kind == core::EntryKind::KeyChanged)
        return tr("View safety number");
    return text() != nullptr && text()->isCut() ? tr("Show more") : QString();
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
    m_day = m_marker = m_notice = m_thread = m_button = m_failure = {};
    if (m_placement.startsDay)
        m_day = stack(14, {innerWidth, strong.height() + 8});
    if (m_placement.hasMarker)
        m_marker = stack(theme::GapBetweenRuns, {innerWidth, strong.height() + 8});
    if (!isMessage(m_entry)) {
        const QRect text = QFontMetrics(theme::captionFont(m_font))
                               .boundingRect({0, 0, innerWidth - 26, 0}, NoticeFlags, noticeText());
        m_notice =
            stack(theme::GapBetweenRuns, {std::min(text.width() + 26, innerWidth), text.height() + 10});
    }
    if (m_bubble)
        layOutBubble();
    if (const QString label = buttonText(); !label.isEmpty()) {
        m_button = stack(6, {strong.horizontalAdvance(label) + 28, strong.height() + 14});
        if (m_bubble)
            m_button.moveCenter({m_bubbleRect.center().x(), m_button.center().y()});
    }
    layOutThread();
    layOutFailure();
}

int TimelineRow::facesWidth() const {
    return m_entry.importedAuthor.isEmpty() ? static_cast<int>(m_entry.repliers.size()) * (ReplierFace + 3)
                                            : 0;
}

void TimelineRow::layOutThread() {
    const QString link = m_placement.linksToThread ? EntryWording::threadLink(m_entry) : QString();
    if (link.isEmpty())
        return;
    const QFontMetrics strong(theme::strongFont(theme::captionFont(m_font)));
    m_thread = stack(
        3, {facesWidth() + strong.horizontalAdvance(link) + 12, std::max(strong.height(), ReplierFace) + 4});
    if (m_bubble && m_entry.outgoing == (m_placement.direction == Qt::LeftToRight))
        m_thread.moveRight(m_bubbleRect.right());
    else if (m_bubble)
        m_thread.moveLeft(m_bubbleRect.left());
}

QRect TimelineRow::replierRect(int index) const {
    if (m_thread.isNull() || facesWidth() == 0)
        return {};
    const QRect face(m_thread.left() + 4 + (index * (ReplierFace + 3)),
                     m_thread.center().y() + 1 - (ReplierFace / 2), ReplierFace, ReplierFace);
    return QStyle::visualRect(m_placement.direction, m_thread, face);
}

void TimelineRow::layOutFailure() {
    const QString text = failureText();
    if (text.isEmpty())
        return;
    const int innerWidth = m_placement.width - (2 * theme::TimelineMargin);
    const int widest = std::min(innerWidth, theme::BubbleMaxWidth);
    const QRect lines =
        QFontMetrics(theme::captionFont(m_font)).boundingRect({0, 0, widest, 0}, NoticeFlags, text);
    const QRect slot = stack(0, {innerWidth, lines.height() + 8});
    m_failure = QStyle::alignedRect(m_placement.direction, m_bubble ? Qt::AlignRight : Qt::AlignHCenter,
                                    {widest, slot.height()}, slot);
}

void TimelineRow::layOutBubble() {
    constexpr int LeastOppositeMargin = 56;
    const Placement& place = m_placement;
    const int indent = place.indented ? theme::BubbleAvatar + 6 : 0;
    const int room = place.width - theme::TimelineMargin - indent - LeastOppositeMargin;
    const int whole = std::clamp(room, 200, theme::AlbumWidth);
    const int half = (whole - theme::GapInRun) / 2;
    const QSize tile = place.tile == Tile::Whole  ? QSize(whole, whole * 3 / 5)
                       : place.tile == Tile::None ? QSize()
                                                  : QSize(half, half * 4 / 5);
    m_bubble->layOut({tile.isValid() ? tile.width() : std::clamp(room, 200, theme::BubbleMaxWidth),
                      place.direction, place.sender, place.showsPicture, place.joinsPrevious, place.joinsNext,
                      place.reader, place.fileNote, tile});
    const QRect slot =
        stack(place.joinsPrevious ? theme::GapInRun : theme::GapBetweenRuns,
              {place.width - (2 * (theme::TimelineMargin + indent)), m_bubble->size().height()});
    m_bubbleRect = QStyle::alignedRect(place.direction, m_entry.outgoing ? Qt::AlignRight : Qt::AlignLeft,
                                       m_bubble->size(), slot);
    if (place.tile == (m_entry.outgoing ? Tile::FirstHalf : Tile::SecondHalf))
        m_bubbleRect.translate(
            (m_entry.outgoing == (place.direction == Qt::LeftToRight) ? -1 : 1) * (whole - half), 0);
}

void TimelineRow::paint(QPainter& painter, const QRect& visible, const Bubble::Scene& scene,
                        bool focused) const {
    paintHeadings(painter);
    if (!m_notice.isNull())
        paintNotice(painter);
    if (m_bubble) {
        painter.save();
        // Stacked accents must not spill over other messages.
        painter.setClipRect(m_bubbleRect & visible);
        painter.translate(m_bubbleRect.topLeft());
        m_bubble->paint(painter, visible.translated(-m_bubbleRect.topLeft()), scene);
        painter.restore();
    }
    if (!m_failure.isNull()) {
        painter.setFont(theme::captionFont(m_font));
        painter.setPen(theme::colors().dangerText);
        painter.drawText(m_failure,
                         m_bubble ? Qt::AlignRight | Qt::AlignVCenter | Qt::TextWordWrap : NoticeFlags,
                         failureText());
    }
    if (focused) {
        painter.setPen(QPen(theme::colors().text, 2));
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(m_bubble ? m_bubbleRect : m_notice, 12, 12);
    }
}

void TimelineRow::paintHeadings(QPainter& painter) const {
    painter.setFont(theme::strongFont(theme::captionFont(m_font)));
    if (!m_day.isNull()) {
        painter.setPen(theme::colors().muted);
        painter.drawText(m_day, Qt::AlignCenter, EntryWording::day(m_date));
    }
    if (!m_marker.isNull())
        paintPill(painter, m_marker, tr("Unread messages"));
    if (!m_thread.isNull()) {
        painter.setPen(theme::colors().accentText);
        painter.drawText(
            QStyle::visualRect(m_placement.direction, m_thread, m_thread.adjusted(facesWidth() + 4, 0, 0, 0)),
            Qt::AlignCenter, EntryWording::threadLink(m_entry));
    }
    if (!m_button.isNull())
        paintPill(painter, m_button, buttonText());
}

void TimelineRow::paintNotice(QPainter& painter) const {
    const theme::Colors& colors = theme::colors();
    const bool warns = m_entry.kind == core::EntryKind::KeyChanged || m_entry.kind == core::EntryKind::Lost ||
                       m_entry.kind == core::EntryKind::Damaged ||
                       (m_entry.call == core::CallOutcome::Missed && !m_entry.outgoing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(warns ? colors.warningSoft : colors.sidebar);
    painter.drawRoundedRect(m_notice, 12, 12);
    painter.setFont(theme::captionFont(m_font));
    painter.setPen(warns ? colors.warningText : colors.muted);
    painter.drawText(m_notice.adjusted(12, 0, -12, 0), NoticeFlags, noticeText());
}

} // namespace sotto::gui
