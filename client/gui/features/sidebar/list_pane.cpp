#include "client/gui/features/sidebar/list_pane.h"

#include <QGuiApplication>
#include <QScrollBar>

namespace sotto::gui {

ListPane::ListPane(QAbstractItemModel& model, RowDelegate& delegate, const QString& name,
                   const QString& label, const QString& emptyIcon)
    : m_list(new QListView), m_empty(new EmptyState(emptyIcon, name + u"Empty"_s)) {
    m_list->setObjectName(name);
    m_list->setAccessibleName(label);
    m_list->setModel(&model);
    m_list->setItemDelegate(&delegate);
    m_list->setUniformItemSizes(true);
    m_list->setFocusPolicy(Qt::TabFocus);
    m_list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_list->verticalScrollBar()->setSingleStep(20);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->viewport()->setAttribute(Qt::WA_Hover);
    setLayout(makeColumn({m_list, m_empty}));

    // On the press: by the release, a new message may have moved another row under the pointer.
    connect(m_list, &QListView::pressed, this, [this](const QModelIndex& index) {
        if (!QGuiApplication::mouseButtons().testFlag(Qt::RightButton))
            choose(index);
    });
    m_list->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(m_list, &QWidget::customContextMenuRequested, this, [this](QPoint point) {
        if (const QModelIndex index = m_list->indexAt(point); index.isValid())
            Q_EMIT menuRequested(index.data().toString(), m_list->viewport()->mapToGlobal(point));
    });
    connect(m_list, &QListView::activated, this, &ListPane::choose);
    connect(&model, &QAbstractItemModel::rowsInserted, this, &ListPane::showListOrEmptyState);
    connect(&model, &QAbstractItemModel::rowsRemoved, this, &ListPane::showListOrEmptyState);
    connect(&model, &QAbstractItemModel::modelReset, this, &ListPane::showListOrEmptyState);
    showListOrEmptyState();
}

void ListPane::chooseFirst() {
    choose(m_list->model()->index(0, 0));
}

void ListPane::focusFirst() {
    if (m_list->isVisible()) {
        m_list->setCurrentIndex(m_list->model()->index(0, 0));
        m_list->setFocus();
    }
}

void ListPane::reveal(const QString& name) {
    const QAbstractItemModel* model = m_list->model();
    m_list->setCurrentIndex(
        model->match(model->index(0, 0), Qt::DisplayRole, name, 1, Qt::MatchExactly).value(0));
    m_list->scrollTo(m_list->currentIndex());
    m_list->viewport()->update();
}

void ListPane::choose(const QModelIndex& index) {
    if (!index.isValid())
        return;
    const int row = index.row();
    Q_EMIT chosen(index.data().toString());
    Q_EMIT rowChosen(row);
}

void ListPane::showListOrEmptyState() {
    const bool isEmpty = m_list->model()->rowCount() == 0;
    // Hiding comes first: a list that shared the pane for a moment would scroll to suit half its height.
    (isEmpty ? static_cast<QWidget*>(m_list) : m_empty)->hide();
    (isEmpty ? static_cast<QWidget*>(m_empty) : m_list)->show();
}

} // namespace sotto::gui
