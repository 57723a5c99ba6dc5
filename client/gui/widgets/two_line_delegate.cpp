#include "client/gui/widgets/two_line_delegate.h"

#include "client/gui/theme/theme.h"

#include <QPainter>

namespace sotto::gui {

void TwoLineDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                            const QModelIndex& index) const {
    option.widget->style()->drawPrimitive(QStyle::PE_PanelItemViewItem, &option, painter, option.widget);
    const QRect inside = option.rect.adjusted(10, 7, -10, -7);
    const auto write = [&](int role, Qt::Alignment edge, const QFont& font, const QColor& color) {
        painter->setFont(font);
        painter->setPen(color);
        painter->drawText(
            inside, static_cast<int>(Qt::AlignLeft | edge),
            QFontMetrics(font).elidedText(index.data(role).toString(), Qt::ElideRight, inside.width()));
    };
    painter->save();
    write(Qt::DisplayRole, Qt::AlignTop, theme::strongFont(option.font), theme::colors().text);
    write(DetailRole, Qt::AlignBottom, theme::captionFont(option.font), theme::colors().muted);
    painter->restore();
}

QSize TwoLineDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const {
    return {1, (2 * option.fontMetrics.height()) + 16};
}

} // namespace sotto::gui
