#include "client/gui/features/groups/member_delegate.h"

#include "client/gui/theme/theme.h"
#include "common/base/literals.h"

#include <QPainter>

namespace sotto::gui {

void MemberDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                           const QModelIndex& index) const {
    option.widget->style()->drawPrimitive(QStyle::PE_PanelItemViewItem, &option, painter, option.widget);
    const QString name = index.data(NameRole).toString();
    const QString label = index.data(LabelRole).toString();
    const QString role = index.data().toString().remove(label).remove(u'·').trimmed();
    const auto placed = [&](const QRect& part) {
        return QStyle::visualRect(option.direction, option.rect, part);
    };
    const QRect face(option.rect.left() + 8, option.rect.center().y() + 1 - (theme::BubbleAvatar / 2),
                     theme::BubbleAvatar, theme::BubbleAvatar);
    QRect line = option.rect.adjusted(theme::BubbleAvatar + 18, 0, -10, 0);

    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    paintAvatar(*painter, placed(face), name.isEmpty() ? Face{{}, u"?"_s} : m_workspace.face(name));
    painter->setFont(theme::captionFont(option.font));
    painter->setPen(theme::colors().accentText);
    painter->drawText(placed(line), Qt::AlignRight | Qt::AlignVCenter, role);
    line.setRight(line.right() - painter->fontMetrics().horizontalAdvance(role) - 6);
    painter->setFont(option.font);
    painter->setPen(theme::colors().text);
    painter->drawText(placed(line), Qt::AlignLeft | Qt::AlignVCenter,
                      option.fontMetrics.elidedText(label, Qt::ElideRight, line.width()));
    painter->restore();
}

QSize MemberDelegate::sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const {
    return {1, theme::BubbleAvatar + 12};
}

} // namespace sotto::gui
