#pragma once

#include "client/gui/features/sidebar/row_delegate.h"
#include "client/gui/widgets/empty_state.h"

#include <QListView>

namespace sotto::gui {

/// A list of people or chats, or an empty state while it has no rows. Only the user's own click or key
/// chooses a row; a change to the model never does.
class ListPane : public QWidget {
    Q_OBJECT

public:
    ListPane(QAbstractItemModel& model, RowDelegate& delegate, const QString& name, const QString& label,
             const QString& emptyIcon);

    EmptyState& emptyState() { return *m_empty; }
    void chooseFirst();
    void focusFirst();
    /// Scrolls to that row, if there is one.
    void reveal(const QString& name);

Q_SIGNALS:
    void chosen(const QString& name);
    /// The same choice, for a list that may hold one name several times.
    void rowChosen(int row);
    void menuRequested(const QString& name, QPoint globalPosition);

private:
    void choose(const QModelIndex& index);
    void showListOrEmptyState();

    QListView* m_list;
    EmptyState* m_empty;
};

} // namespace sotto::gui
