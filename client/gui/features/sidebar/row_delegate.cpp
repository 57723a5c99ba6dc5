#include "client/gui/features/sidebar/row_delegate.h"

#include "client/gui/state/list_row.h"
#include "client/gui/theme/icons.h"
#include "client/gui/widgets/avatar.h"

#include <QPainter>
#include <QTextLayout>

namespace sotto::gui {
namespace {

/// Hands out the parts of one line of a row from both of its ends, mirrored for right-to-left layouts.
class RowLine {
public:
    RowLine(QPainter& painter, const QStyleOptionViewItem& option, const QRect& rect)
        : m_painter(painter), m_option(option), m_rest(rect) {}

    QRect takeStart(int width) {
        const QRect part(m_rest.topLeft(), QSize(width, m_rest.height()));
        m_rest.setLeft(m_rest.left() + width + Gap);
        return QStyle::visualRect(m_option.direction, m_option.rect, part);
    }

    QRect takeEnd(int width) {
        const QRect part(m_rest.right() + 1 - width, m_rest.top(), width, m_rest.height());
        m_rest.setRight(m_rest.right() - width - Gap);
        return QStyle::visualRect(m_option.direction, m_option.rect, part);
    }

    /// Each text is drawn alone and in its own direction, so that it cannot reorder its neighbours.
    void write(const QString& text, const QFont& font, const QColor& color, int reserve = 0) {
        if (text.isEmpty())
            return;
        const QFontMetrics metrics(font);
        const QString shown = metrics.elidedText(text, Qt::ElideRight, m_rest.width() - reserve);
        draw(takeStart(metrics.horizontalAdvance(shown)), shown, font, color);
    }

    /// Takes all that is left of the line.
    void writeMarked(const QString& text, const QList<text::TextRange>& matches, const QFont& font,
                     const QColor& color) {
        const QRect rect = takeStart(m_rest.width());
        QTextLayout layout(QFontMetrics(font).elidedText(text, Qt::ElideRight, rect.width()), font);
        QTextCharFormat marked;
        marked.setForeground(theme::colors().warningText);
        marked.setBackground(theme::colors().warningSoft);
        QList<QTextLayout::FormatRange> formats;
        for (const text::TextRange& match : matches)
            formats.append({static_cast<int>(match.start), static_cast<int>(match.length), marked});
        layout.setFormats(formats);
        layout.setTextOption(QTextOption(QStyle::visualAlignment(m_option.direction, Qt::AlignLeft)));
        layout.beginLayout();
        layout.createLine().setLineWidth(rect.width());
        layout.endLayout();
        m_painter.setPen(color);
        m_painter.setClipRect(rect);
        layout.draw(&m_painter,
                    QPointF(rect.left(), rect.center().y() + 1 - (layout.lineAt(0).height() / 2)));
        m_painter.setClipping(false);
    }

    void draw(const QRect& rect, const QString& text, const QFont& font, const QColor& color) {
        m_painter.setLayoutDirection(text.isRightToLeft() ? Qt::RightToLeft : Qt::LeftToRight);
        m_painter.setFont(font);
        m_painter.setPen(color);
        m_painter.setClipRect(rect.adjusted(-2, -2, 2, 2));
        m_painter.drawText(rect, Qt::AlignCenter | Qt::TextSingleLine | Qt::TextDontClip, text);
        m_painter.setClipping(false);
    }

    static constexpr int Gap = 4;

private:
    QPainter& m_painter;
    const QStyleOptionViewItem& m_option;
    QRect m_rest;
};

struct RowInk {
    QColor text;
    QColor muted;
    QColor accent;
    QColor alarm;
    QColor badge;
    QColor onBadge;
    QColor onMuted;
};

RowInk inkFor(bool isOpen) {
    const theme::Colors& c = theme::colors();
    if (isOpen)
        return {c.onAccent, c.onAccentMuted, c.onAccent, c.onAccent, c.onAccent, c.accent, c.accent};
    return {c.text, c.muted, c.accentText, c.dangerText, c.accent, c.onAccent, c.sidebar};
}

void paintNameLine(QPainter& painter, RowLine line, const QFont& font, const QString& name,
                   const ListRow& row, const RowInk& ink) {
    const int icon = font.pixelSize() + 2;
    const auto square = [icon](const QRect& rect) {
        return QRect(rect.left(), rect.center().y() + 1 - (icon / 2), icon, icon);
    };
    const QFont caption = theme::captionFont(font);
    line.draw(line.takeEnd(QFontMetrics(caption).horizontalAdvance(row.time)), row.time, caption, ink.muted);
    if (!row.deliveryIcon.isEmpty())
        paintIcon(painter, square(line.takeEnd(icon)), row.deliveryIcon, ink.accent);
    if (row.isRoom)
        paintIcon(painter, square(line.takeStart(icon)), u"room"_s, ink.muted);
    QStringList marks;
    if (row.verified)
        marks << u"shield"_s;
    if (row.muted)
        marks << u"muted"_s;
    if (row.pinned)
        marks << u"pin"_s;
    line.write(name, theme::strongFont(font), ink.text,
               static_cast<int>(marks.size()) * (icon + RowLine::Gap));
    for (const QString& mark : std::as_const(marks))
        paintIcon(painter, square(line.takeStart(icon)), mark, mark == "shield"_L1 ? ink.accent : ink.muted);
}

void paintDetailLine(QPainter& painter, RowLine line, const QFont& font, const ListRow& row,
                     const RowInk& ink) {
    if (row.unread > 0 || row.markedUnread) {
        const QFont digits = theme::strongFont(theme::captionFont(font));
        const QString count = row.unread > 0 ? QLocale().toString(row.unread) : QString();
        const int height = QFontMetrics(font).height() + 3;
        const QRect badge =
            line.takeEnd(std::max(QFontMetrics(digits).horizontalAdvance(count) + 12, height));
        painter.setPen(Qt::NoPen);
        painter.setBrush(row.muted ? ink.muted : ink.badge);
        painter.drawRoundedRect(badge, badge.height() / 2.0, badge.height() / 2.0);
        line.draw(badge, count, digits, row.muted ? ink.onMuted : ink.onBadge);
    }
    if (row.mentioned) {
        const QRect badge = line.takeEnd(QFontMetrics(font).height() + 3);
        painter.setPen(Qt::NoPen);
        painter.setBrush(ink.badge);
        painter.drawEllipse(badge);
        paintIcon(painter, badge.adjusted(2, 2, -2, -2), u"mention"_s, ink.onBadge);
    }
    QFont smaller = font;
    smaller.setPixelSize(font.pixelSize() - 1);
    const bool showsDraft = !row.draft.isEmpty() && row.unread == 0 && !row.alarming;
    line.write(showsDraft ? RowDelegate::tr("Draft:") : row.prefix, smaller,
               showsDraft ? ink.alarm : ink.accent);
    if (!row.matches.isEmpty())
        line.writeMarked(row.detail, row.matches, smaller, ink.muted);
    else
        line.write(showsDraft ? row.draft : row.detail, smaller, row.alarming ? ink.alarm : ink.muted);
}

} // namespace

RowDelegate::RowDelegate(Workspace& workspace, QObject* parent)
    : QAbstractItemDelegate(parent), m_workspace(workspace) {}

void RowDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                        const QModelIndex& index) const {
    const theme::Colors& colors = theme::colors();
    const QString name = index.data().toString();
    const bool isOpen = name == m_openName;
    auto row = index.data(ListRow::Role).value<ListRow>();
    if (isOpen)
        row.draft.clear();
    if (const QString typing = m_workspace.typists.describe(name); row.showsTyping && !typing.isEmpty()) {
        row.prefix = typing;
        row.detail.clear();
    }

    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    const QBrush idle = option.state.testFlag(QStyle::State_MouseOver) ? QBrush(colors.raised) : QBrush();
    painter->setBrush(isOpen ? QBrush(colors.accent) : idle);
    painter->setPen(option.state.testFlag(QStyle::State_HasFocus) ? QPen(colors.text, 2) : QPen(Qt::NoPen));
    painter->drawRoundedRect(option.rect.adjusted(8, 1, -8, -1), 12, 12);

    const int middle = option.rect.top() + (option.rect.height() / 2);
    const QRect avatar(option.rect.left() + 16, middle - (theme::ListAvatar / 2), theme::ListAvatar,
                       theme::ListAvatar);
    const QRect disc = QStyle::visualRect(option.direction, option.rect, avatar);
    if (isOpen) {
        painter->setPen(Qt::NoPen);
        painter->setBrush(colors.onAccent);
        painter->drawEllipse(QRectF(disc).adjusted(-1.5, -1.5, 1.5, 1.5));
    }
    paintAvatar(*painter, disc, m_workspace.face(name));

    const int lineHeight = option.fontMetrics.height() + 3;
    const QRect upper(QPoint(avatar.right() + 11, middle - lineHeight - 1),
                      QPoint(option.rect.right() - 18, middle - 2));
    const RowInk ink = inkFor(isOpen);
    paintNameLine(*painter, {*painter, option, upper}, option.font, row.title.isEmpty() ? name : row.title,
                  row, ink);
    paintDetailLine(*painter, {*painter, option, upper.translated(0, lineHeight + 2)}, option.font, row, ink);
    painter->restore();
}

QSize RowDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const {
    return {1, std::max(theme::ListRowHeight, (2 * option.fontMetrics.height()) + 22)};
}

} // namespace sotto::gui
