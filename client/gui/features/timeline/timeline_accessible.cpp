#include "client/gui/features/timeline/timeline_accessible.h"

#include "client/gui/features/timeline/timeline_view.h"
#include "client/gui/state/entry_wording.h"

#include <QAccessibleWidget>

namespace sotto::gui {
namespace {

class AccessibleRow : public QAccessibleInterface {
public:
    AccessibleRow(TimelineView* view, int index) : m_view(view), m_index(index) {}

    int index() const { return m_index; }

    bool isValid() const override { return m_view && m_index < m_view->rowCount(); }
    QObject* object() const override { return nullptr; }
    QAccessibleInterface* parent() const override { return QAccessible::queryAccessibleInterface(m_view); }
    QAccessibleInterface* child(int /*index*/) const override { return nullptr; }
    QAccessibleInterface* childAt(int /*x*/, int /*y*/) const override { return nullptr; }
    int childCount() const override { return 0; }
    int indexOfChild(const QAccessibleInterface* /*child*/) const override { return -1; }
    QAccessible::Role role() const override { return QAccessible::ListItem; }
    void setText(QAccessible::Text /*kind*/, const QString& /*text*/) override {}

    QString text(QAccessible::Text kind) const override {
        if (!isValid() || kind != QAccessible::Name)
            return {};
        const TimelineRow& row = m_view->row(m_index);
        const QString& note = row.placement().fileNote;
        return EntryWording::spoken(row.entry(), row.text() != nullptr && !row.text()->hidesSpoilers()) +
               (note.isEmpty() ? QString() : u", "_s + note);
    }

    QRect rect() const override {
        return isValid() ? m_view->rowRect(m_index).translated(m_view->viewport()->mapToGlobal(QPoint()))
                         : QRect();
    }

    QAccessible::State state() const override {
        QAccessible::State state;
        state.focusable = true;
        state.selected = isValid() && std::ranges::count(m_view->picked(), m_view->row(m_index).entry().row,
                                                         &core::Entry::row) > 0;
        state.focused = isValid() && m_view->hasFocus() && m_view->currentRow() == m_index;
        state.offscreen = !isValid() || !m_view->rowRect(m_index).intersects(m_view->viewport()->rect());
        return state;
    }

private:
    QPointer<TimelineView> m_view;
    int m_index;
};

class AccessibleTimeline : public QAccessibleWidget {
public:
    explicit AccessibleTimeline(TimelineView* view)
        : QAccessibleWidget(view, QAccessible::List), m_view(view) {}
    Q_DISABLE_COPY_MOVE(AccessibleTimeline)

    ~AccessibleTimeline() override {
        for (const QAccessible::Id id : std::as_const(m_rows))
            QAccessible::deleteAccessibleInterface(id);
    }

    int childCount() const override { return m_view->rowCount(); }
    QAccessibleInterface* focusChild() const override { return child(m_view->currentRow()); }

    QAccessibleInterface* child(int index) const override {
        if (index < 0 || index >= childCount())
            return nullptr;
        if (!m_rows.contains(index))
            m_rows.insert(index, QAccessible::registerAccessibleInterface(new AccessibleRow(m_view, index)));
        return QAccessible::accessibleInterface(m_rows.value(index));
    }

    QAccessibleInterface* childAt(int x, int y) const override {
        return child(m_view->rowAt(m_view->viewport()->mapFromGlobal(QPoint(x, y))));
    }

    int indexOfChild(const QAccessibleInterface* child) const override {
        const auto* row = dynamic_cast<const AccessibleRow*>(child);
        return row ? row->index() : -1;
    }

private:
    TimelineView* m_view;
    mutable QHash<int, QAccessible::Id> m_rows;
};

QAccessibleInterface* makeAccessibleTimeline(const QString& /*className*/, QObject* object) {
    auto* view = qobject_cast<TimelineView*>(object);
    return view ? new AccessibleTimeline(view) : nullptr;
}

} // namespace

void installTimelineAccessibility() {
    QAccessible::installFactory(&makeAccessibleTimeline);
}

} // namespace sotto::gui
