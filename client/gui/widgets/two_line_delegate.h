#pragma once

#include <QStyledItemDelegate>

namespace sotto::gui {

/// Shows a list's items as a name with a quieter line below it.
class TwoLineDelegate : public QStyledItemDelegate {
public:
    /// Screen readers get that line too.
    static constexpr int DetailRole = Qt::AccessibleDescriptionRole;

    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

} // namespace sotto::gui
