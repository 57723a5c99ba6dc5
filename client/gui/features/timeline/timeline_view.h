#pragma once

#include "client/gui/features/timeline/jump_buttons.h"
#include "client/gui/features/timeline/read_watch.h"
#include "client/gui/features/timeline/timeline_model.h"
#include "client/gui/features/timeline/timeline_row.h"
#include "client/gui/state/file_statuses.h"
#include "client/gui/state/previews.h"
#include "client/gui/state/workspace.h"
#include "client/text/folding.h"

#include <QAbstractScrollArea>
#include <QMenu>
#include <QTimer>

namespace sotto::gui {

/// Paints the visible rows of a TimelineModel and slides that model's window as the user scrolls. It holds
/// the reader's place through every change, and follows new entries only from the bottom.
class TimelineView : public QAbstractScrollArea {
    Q_OBJECT

public:
    TimelineView(Workspace& workspace, TimelineModel& model);

    /// False in a thread's own view.
    bool linksToThreads() const { return core::rootOf(m_model.conversation()).isEmpty(); }
    /// Whether the user can answer what it shows.
    bool takesAnswers() const { return canReactIn(m_workspace.chats.chatWith(m_model.conversation())); }
    void jumpToLatest();
    /// Scrolls to an entry, loading it if need be, and draws a ring around it.
    void reveal(qint64 entryRow, qint64 lamport);

    // Rows, by index. They catch up with the model once in each turn of the event loop.
    int rowCount() const { return static_cast<int>(m_rows.size()); }
    const TimelineRow& row(int index) const { return *m_rows.at(index); }
    /// In the viewport.
    QRect rowRect(int index) const;
    /// The part of the row that a reader must see, in the viewport.
    QRect messageRect(int index) const;
    /// -1 if there is none.
    int rowAt(QPoint point) const;

    /// The row that the keyboard acts on and that holds the selection, or -1.
    int currentRow() const { return indexOf(m_current); }
    TextRange selection() const { return m_selection; }
    void select(int index, TextRange range);
    /// Makes a row current, scrolls to it and draws a ring around it.
    void focusRow(int index);
    /// Presses the row's button, or else shows its spoilers, or opens its picture, its file or its quote.
    /// False if it has none of these.
    bool activate(int index);

    /// The messages that are to be acted on together, in their order.
    const QList<core::Entry>& picked() const { return m_picked; }
    void togglePicked(const core::Entry& entry);
    void clearPicked();
    /// Marks what a search for `query` matches.
    void highlight(const QString& query);

Q_SIGNALS:
    void placeChanged(const sotto::gui::Place& place);
    void safetyNumberRequested();
    /// For others to add their actions.
    void menuOpening(QMenu* menu, const sotto::core::Entry& entry);
    void partActivated(const sotto::core::Entry& entry, sotto::gui::Bubble::Part part);
    void replyRequested(const sotto::core::Entry& entry);
    void reactionChosen(const sotto::core::Entry& entry, const QString& emoji);
    /// `anchor` is the button that asks for it.
    void reactionRequested(const sotto::core::Entry& entry, QWidget* anchor);
    void optionChosen(const sotto::core::Entry& entry, int option);
    void seekRequested(const sotto::core::Entry& entry, double part);
    void pickedChanged();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;

private:
    void layOut();
    Bubble::Scene sceneOf(const TimelineRow& row);
    void paintFaces(QPainter& painter, const TimelineRow& row);
    void followPicked(const QList<core::Entry>& changed);
    void matchRowsToModel();
    void arrangeRows();
    void describeSender(const core::Entry& entry, const core::Chat& chat,
                        TimelineRow::Placement& placement) const;
    void describeFile(const core::Entry& entry, TimelineRow::Placement& placement) const;
    int placeToLand() const;
    int placeToRestore() const;
    int offsetOf(const Place& place) const;
    void notePlace();
    void updateJumpButtons();
    int indexOf(qint64 entryRow) const;
    int contentOffset() const;

    Workspace& m_workspace;
    TimelineModel& m_model;
    Previews m_previews;
    FileStatuses m_files;
    ReadWatch m_readWatch;
    JumpButtons m_jumps;
    QTimer m_layOutSoon;
    std::vector<std::unique_ptr<TimelineRow>> m_rows;
    /// Where each row ends in the content.
    std::vector<int> m_bottoms;
    bool m_restyle = false;
    bool m_layingOut = false;

    /// The model has a new excerpt, which says where to begin.
    bool m_landing = false;
    bool m_following = true;
    /// The row at the top, also while the view follows the end.
    Place m_anchor;

    qint64 m_current = 0;
    TextRange m_selection;
    QList<core::Entry> m_picked;
    text::Folding m_folding;
    QStringList m_terms;
    bool m_showFocus = false;
};

} // namespace sotto::gui
