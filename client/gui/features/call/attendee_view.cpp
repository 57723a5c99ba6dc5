#include "client/gui/features/call/attendee_view.h"

#include "client/gui/widgets/avatar.h"
#include "client/gui/widgets/controls.h"

#include <QHelpEvent>
#include <QPainter>
#include <QStyle>
#include <QToolTip>

namespace sotto::gui {
namespace {

constexpr int ChipHeight = 30;
constexpr int ChipInset = 4;
constexpr int ChipGap = 6;
constexpr int ChipSign = 16;
constexpr int WidestChipName = 140;

} // namespace

AttendeeView::AttendeeView() {
    setObjectName(u"attendees"_s);
    setAccessibleName(tr("People in the call"));
    QSizePolicy policy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
}

void AttendeeView::setAttendees(const QList<voice::Attendee>& attendees) {
    if (attendees == m_attendees)
        return;
    const int oldHeight = heightForWidth(width());
    m_attendees = attendees;
    QStringList lines;
    for (const voice::Attendee& attendee : attendees)
        lines.append(describe(attendee));
    setAccessibleDescription(lines.join(u'\n'));
    if (heightForWidth(width()) != oldHeight)
        updateGeometry();
    update();
}

QString AttendeeView::describe(const voice::Attendee& attendee) {
    QStringList parts{attendee.name};
    if (!attendee.connected)
        parts.append(tr("connecting"));
    if (attendee.speaking)
        parts.append(tr("speaking"));
    if (attendee.muted)
        parts.append(tr("muted"));
    if (attendee.poorLink)
        parts.append(tr("poor connection"));
    return parts.join(u", "_s);
}

QList<QRect> AttendeeView::chips(int width) const {
    QList<QRect> rects;
    QPoint corner;
    for (const voice::Attendee& attendee : m_attendees) {
        // The sign has its room whether or not it shows, so that nothing moves while people talk.
        const int nameWidth = std::min(fontMetrics().horizontalAdvance(attendee.name) + 1, WidestChipName);
        const QSize size(ChipHeight + nameWidth + ChipSign + 4 * ChipInset, ChipHeight);
        if (corner.x() > 0 && corner.x() + size.width() > width)
            corner = {0, corner.y() + ChipHeight + ChipGap};
        rects.append({corner, size});
        corner.rx() += size.width() + ChipGap;
    }
    return rects;
}

int AttendeeView::heightForWidth(int width) const {
    return m_attendees.isEmpty() ? 0 : chips(width).constLast().bottom() + 1;
}

bool AttendeeView::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const QPoint point = QStyle::visualPos(layoutDirection(), rect(), help->pos());
    const QList<QRect> rects = chips(width());
    const auto chip = std::ranges::find_if(rects, [&](const QRect& each) { return each.contains(point); });
    if (chip == rects.end())
        QToolTip::hideText();
    else
        QToolTip::showText(help->globalPos(), plainToolTip(describe(m_attendees.at(chip - rects.begin()))),
                           this);
    return true;
}

void AttendeeView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    const QList<QRect> rects = chips(width());
    for (qsizetype index = 0; index < rects.size(); ++index)
        paintChip(painter, rects[index], m_attendees[index]);
}

void AttendeeView::paintChip(QPainter& painter, const QRect& chip, const voice::Attendee& attendee) const {
    const theme::Colors& colors = theme::colors();
    const auto placed = [this](const QRect& part) {
        return QStyle::visualRect(layoutDirection(), rect(), part);
    };
    painter.setPen(attendee.speaking ? QPen(colors.online, 2) : QPen(Qt::NoPen));
    painter.setBrush(attendee.poorLink ? colors.warningSoft : colors.surface);
    painter.drawRoundedRect(placed(chip).adjusted(1, 1, -1, -1), ChipHeight / 2.0 - 1, ChipHeight / 2.0 - 1);

    constexpr int AvatarSide = ChipHeight - 2 * ChipInset;
    paintAvatar(painter, placed({chip.left() + ChipInset, chip.top() + ChipInset, AvatarSide, AvatarSide}),
                attendee.name, false);
    const QRect sign(chip.right() - ChipSign - 2 * ChipInset, chip.center().y() - ChipSign / 2 + 1, ChipSign,
                     ChipSign);
    const QRect name = chip.adjusted(ChipHeight + ChipInset / 2, 0, -ChipSign - 2 * ChipInset, 0);
    painter.setFont(font());
    painter.setPen(attendee.connected ? colors.text : colors.muted);
    painter.drawText(placed(name), Qt::AlignLeft | Qt::AlignVCenter,
                     fontMetrics().elidedText(attendee.name, Qt::ElideRight, name.width()));
    if (attendee.poorLink)
        paintIcon(painter, placed(sign), u"weak-link"_s, colors.warningText);
    else if (attendee.muted)
        paintIcon(painter, placed(sign), u"microphone-off"_s, colors.dangerText);
    else
        paintIcon(painter, placed(sign), u"microphone"_s, attendee.speaking ? colors.online : colors.outline);
}

} // namespace sotto::gui
