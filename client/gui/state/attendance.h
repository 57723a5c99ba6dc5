#pragma once

#include "common/base/clock.h"

#include <QPoint>
#include <QTimer>

namespace sotto::gui {

/// Whether a person is at a window: it is in front, and has just had a key, a click or a move of the pointer.
/// Neither the focus, which a window manager hands out by itself, nor an event that the program made up is a
/// sign of one.
class Attendance : public QObject {
    Q_OBJECT

public:
    /// How long after their last action a person is taken to be there.
    static constexpr std::chrono::seconds Span{10};

    Attendance(QWidget& window, const Clock& clock);

    bool isAttended() const;
    /// Also for an action that reaches the window by another way, as a click on its notification does.
    void noteAction();

Q_SIGNALS:
    void acted();
    /// The span has run out, or the window has gone to the back.
    void left();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    bool isInWindow(const QObject* object) const;
    bool isAction(const QEvent& event);

    QWidget& m_window;
    const Clock& m_clock;
    QTimer m_span;
    /// The timer stands still while the computer sleeps.
    WallTime m_lastAction{};
    QPoint m_pointer;
};

} // namespace sotto::gui
