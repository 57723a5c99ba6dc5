#pragma once

#include "client/gui/widgets/controls.h"

namespace sotto::gui {

/// The buttons that float over a timeline: down to its end, and up to what is still unread. Each counts the
/// unread messages on its side.
class JumpButtons : public QObject {
    Q_OBJECT

public:
    explicit JumpButtons(QWidget& timeline);

    /// Also moves them to their corners of the timeline.
    void update(bool atEnd, int unreadAbove, int unreadBelow);

Q_SIGNALS:
    void latestRequested();
    void firstUnreadRequested();

private:
    QWidget& m_timeline;
    QPushButton* m_up;
    QToolButton* m_down;
    QLabel* m_below;
};

} // namespace sotto::gui
