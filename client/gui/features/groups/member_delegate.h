#pragma once

#include "client/gui/state/workspace.h"

#include <QStyledItemDelegate>

namespace sotto::gui {

/// Shows a person or a chat with their face. What an item's text has beyond its label, such as a role, stands
/// at the end of the line.
class MemberDelegate : public QStyledItemDelegate {
public:
    /// Whose face it is, if anyone's.
    static constexpr int NameRole = Qt::UserRole;
    static constexpr int LabelRole = Qt::UserRole + 1;

    MemberDelegate(Workspace& workspace, QObject* parent)
        : QStyledItemDelegate(parent), m_workspace(workspace) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    Workspace& m_workspace;
};

} // namespace sotto::gui
