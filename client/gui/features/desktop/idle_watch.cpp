#include "client/gui/features/desktop/idle_watch.h"

#include <QCoreApplication>

namespace sotto::gui {

IdleWatch::IdleWatch(const Preferences& preferences, QObject* parent)
    : QObject(parent), m_preferences(preferences) {
    connect(&m_timer, &platform::RealTimeTimer::timeout, this, [this] {
        restart();
        Q_EMIT idle();
    });
    connect(&preferences, &Preferences::changed, this, &IdleWatch::restart);
    QCoreApplication::instance()->installEventFilter(this);
    restart();
}

bool IdleWatch::eventFilter(QObject* /*watched*/, QEvent* event) {
    const QEvent::Type type = event->type();
    const bool isInput = type == QEvent::KeyPress || type == QEvent::InputMethod ||
                         type == QEvent::MouseButtonPress || type == QEvent::Wheel;
    // The key that wakes the computer can be here before the news of the timer.
    if (isInput && !m_timer.hasRunOut())
        restart();
    return false;
}

void IdleWatch::restart() {
    m_timer.start(m_preferences.values().lockAfter);
}

} // namespace sotto::gui
