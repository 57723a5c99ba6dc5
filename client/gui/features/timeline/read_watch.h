#pragma once

#include "client/gui/state/workspace.h"

#include <QRegion>
#include <QTimer>

namespace sotto::gui {

class Previews;
class TimelineModel;
class TimelineView;

/// Decides what has been read: what stayed on screen for a moment, uncovered, while a person was there.
///
/// Reading starts the timer of a disappearing message, so more is asked of one. All of it must have shown,
/// expanded and with its picture, and the person must have done something since it came.
class ReadWatch : public QObject {
    Q_OBJECT

public:
    /// What shows for less flew past.
    static constexpr std::chrono::milliseconds Dwell{250};

    ReadWatch(Workspace& workspace, TimelineModel& model, TimelineView& view, const Previews& previews);

    /// The view has painted its rows where they are now.
    void noteFrame();

private:
    /// An unread row in view.
    struct Glimpse {
        /// What shows of its message, counted from the top of that.
        QRect part;
        /// How many pixels of the message's height must have been seen.
        int needed = 0;
    };

    void noteArrivals(const QList<core::Entry>& entries);
    void noteAction();
    bool isWatched() const;
    QHash<qint64, Glimpse> unreadInView() const;
    Glimpse glimpseOf(int index) const;
    bool isSeen(qint64 row) const;
    void beginDwell();
    void endDwell();

    Workspace& m_workspace;
    TimelineModel& m_model;
    TimelineView& m_view;
    const Previews& m_previews;
    QTimer m_dwell;
    /// Whether something in view waits for a person.
    bool m_waiting = false;

    // By Entry::row.
    /// In the last frame.
    QHash<qint64, Glimpse> m_shown;
    /// What every frame of this dwell has shown.
    QHash<qint64, QRect> m_steady;
    /// What all dwells have shown.
    QHash<qint64, QRegion> m_seen;
    /// Disappearing messages that came after the person's last action.
    QSet<qint64> m_unnoticed;
};

} // namespace sotto::gui
