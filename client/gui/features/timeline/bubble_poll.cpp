// The options of a poll in a Bubble.

#include "client/gui/features/timeline/bubble.h"
#include "client/gui/features/timeline/bubble_ink.h"

#include <QStyle>

namespace sotto::gui {
namespace {

constexpr int PollWidth = 290;
constexpr int BallotBox = 18;
constexpr int TallyWidth = 36;
constexpr int OptionIndent = BallotBox + 10;
constexpr int OptionFlags = Qt::AlignLeft | Qt::TextWordWrap;

} // namespace

void Bubble::layOutOptions(int maxWidth) {
    m_options.clear();
    const int width = std::clamp(m_size.width(), std::min(PollWidth, maxWidth), maxWidth);
    for (const core::PollOption& option : m_entry.options) {
        const QRect lines = QFontMetrics(m_font).boundingRect({0, 0, width - OptionIndent - TallyWidth, 0},
                                                              OptionFlags, option.text.simplified());
        m_options.append(stack({width, std::max(lines.height(), BallotBox) + 18}, 0));
    }
}

void Bubble::paintOptions(QPainter& painter) const {
    const BubbleInk ink = bubbleInk(m_entry.outgoing);
    qsizetype most = 1;
    for (const core::PollOption& option : m_entry.options)
        most = std::max(most, option.voters.size());
    for (qsizetype index = 0; index < m_options.size(); ++index) {
        const auto& [label, voters] = m_entry.options[index];
        const QRect row = m_options[index];
        const auto placed = [&](const QRect& part) {
            return QStyle::visualRect(m_style.direction, row, part);
        };
        const QRect box = placed({row.left() + 1, row.top() + 8, BallotBox, BallotBox});
        const QPainterPath outline = roundedBox(box, m_entry.takesOneVote ? BallotBox / 2.0 : 5);
        if (voters.contains(m_style.reader)) {
            painter.fillPath(outline, ink.accent);
            paintIcon(painter, box.adjusted(2, 2, -2, -2), u"sent"_s, ink.inset);
        } else {
            painter.strokePath(outline, QPen(ink.muted, 1.5));
        }
        painter.setFont(m_font);
        painter.setPen(ink.text);
        painter.drawText(placed(row.adjusted(OptionIndent, 8, -TallyWidth, -6)), OptionFlags,
                         label.simplified());
        painter.setPen(ink.muted);
        painter.drawText(row.adjusted(0, 8, 0, 0), Qt::AlignRight, QLocale().toString(voters.size()));
        QRect bar(row.left() + OptionIndent, row.bottom() - 5, row.width() - OptionIndent, 4);
        painter.fillPath(roundedBox(placed(bar), 2), ink.inset);
        bar.setWidth(static_cast<int>(bar.width() * voters.size() / most));
        painter.fillPath(roundedBox(placed(bar), 2), ink.accent);
    }
}

} // namespace sotto::gui
