#pragma once

#include "client/gui/bridge/presence.h"

#include <QAbstractItemDelegate>

namespace sotto::gui {

/// Paints a ListRow.
class RowDelegate : public QAbstractItemDelegate {
    Q_OBJECT

public:
    RowDelegate(const Presence& presence, QObject* parent);

    /// The highlight goes by name, so no change to a list can move it to someone else.
    void setOpenName(const QString& name) { m_openName = name; }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    const Presence& m_presence;
    QString m_openName;
};

} // namespace sotto::gui
