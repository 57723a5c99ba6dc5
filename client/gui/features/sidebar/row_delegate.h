#pragma once

#include "client/gui/state/workspace.h"

#include <QAbstractItemDelegate>

namespace sotto::gui {

/// Paints a ListRow.
class RowDelegate : public QAbstractItemDelegate {
    Q_OBJECT

public:
    RowDelegate(Workspace& workspace, QObject* parent);

    /// The highlight goes by name, so no change to a list can move it to someone else.
    void setOpenName(const QString& name) { m_openName = name; }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    Workspace& m_workspace;
    QString m_openName;
};

} // namespace sotto::gui
