#include "client/gui/state/attendance.h"

#include <QCoreApplication>
#include <QKeyEvent>
#include <QWidget>
#include <QWindow>

namespace sotto::gui {
namespace {

/// A mouse moves this far when its desk is knocked.
constexpr int PointerTremor = 1;

} // namespace

Attendance::Attendance(QWidget& window, const Clock& clock)
    : m_window(window), m_clock(clock), m_pointer(QCursor::pos()) {
    m_span.setSingleShot(true);
    m_span.setInterval(Span);
    connect(&m_span, &QTimer::timeout, this, &Attendance::left);
    QCoreApplication::instance()->installEventFilter(this);
}

bool Attendance::isAttended() const {
    return m_span.isActive() && m_clock.now() - m_lastAction < Span && m_window.isActiveWindow() &&
           !m_window.isMinimized() && m_window.windowHandle() && m_window.windowHandle()->isExposed();
}

void Attendance::noteAction() {
    m_lastAction = m_clock.now();
    m_span.start();
    Q_EMIT acted();
}

bool Attendance::eventFilter(QObject* watched, QEvent* event) {
    const QEvent::Type type = event->type();
    if (event->isInputEvent() || type == QEvent::InputMethod) {
        if (isInWindow(watched) && isAction(*event))
            noteAction();
    } else if (watched == &m_window && type == QEvent::WindowActivate) {
        // A window that comes up under a resting pointer may be told of a move.
        m_pointer = QCursor::pos();
    } else if (watched == &m_window && type == QEvent::WindowDeactivate) {
        m_span.stop();
        Q_EMIT left();
    }
    return false;
}

/// Its menus and dialogs included.
bool Attendance::isInWindow(const QObject* object) const {
    while (object && object != &m_window)
        object = object->parent();
    return object != nullptr;
}

bool Attendance::isAction(const QEvent& event) {
    switch (event.type()) {
    case QEvent::ShortcutOverride:
    case QEvent::KeyPress:
    case QEvent::KeyRelease:
        // Something that lies on the keyboard repeats its key.
        return event.spontaneous() && !static_cast<const QKeyEvent&>(event).isAutoRepeat();
    case QEvent::InputMethod: {
        // An input method keeps the keys to itself, and none of its events is spontaneous.
        const auto& typed = static_cast<const QInputMethodEvent&>(event);
        return m_window.isActiveWindow() &&
               !(typed.preeditString().isEmpty() && typed.commitString().isEmpty());
    }
    case QEvent::MouseMove: {
        const QPoint pointer = static_cast<const QMouseEvent&>(event).globalPosition().toPoint();
        if (!event.spontaneous() || (pointer - m_pointer).manhattanLength() <= PointerTremor)
            return false;
        m_pointer = pointer;
        return true;
    }
    case QEvent::MouseButtonPress:
    case QEvent::Wheel:
    case QEvent::TouchBegin:
    case QEvent::TouchUpdate:
    case QEvent::TabletPress: return event.spontaneous();
    default: return false;
    }
}

} // namespace sotto::gui
