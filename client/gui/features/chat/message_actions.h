#pragma once

#include "client/gui/features/chat/compose_bar.h"
#include "client/gui/features/timeline/timeline_view.h"

namespace sotto::gui {

/// What can be done with a message: its menu, and what a click on each of its parts does.
class MessageActions : public QObject {
    Q_OBJECT

public:
    MessageActions(Workspace& workspace, TimelineView& timeline, ComposeBar& composeBar);

    // Both ask first.
    void forward(const QList<core::Entry>& entries);
    void forget(const QList<core::Entry>& entries);

Q_SIGNALS:
    /// `entry` is in it, or is the message that it stands under.
    void threadRequested(const sotto::core::Entry& entry);

private:
    void fillMenu(QMenu* menu, const core::Entry& entry);
    void addAnswers(QMenu* menu, const core::Entry& entry, const core::Chat& chat);
    void pickReaction(const core::Entry& entry, QWidget* anchor);
    void toggleVote(const core::Entry& entry, int option);
    void addReactions(QMenu* menu, const core::Entry& entry);
    void activate(const core::Entry& entry, Bubble::Part part);
    /// The user's present reaction is taken back.
    void toggleReaction(const core::Entry& entry, const QString& emoji);
    void remove(const core::Entry& entry);

    Workspace& m_workspace;
    TimelineView& m_timeline;
    ComposeBar& m_composeBar;
};

} // namespace sotto::gui
