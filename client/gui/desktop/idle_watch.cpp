#include "client/gui/desktop/idle_watch.h"

#include <QCoreApplication>

namespace sotto::gui {

IdleWatch::IdleWatch(const Preferences& preferences, QObject* parent)
    : QObject(parent), m_preferences(preferences) {
    connect(&m_timer, &QTimer::timeout, this, &IdleWatch::idle);
    connect(&preferences, &Preferences::changed, this, &IdleWatch::restart);
    QCoreApplication::instance()->installEventFilter(this);
    restart();
}

bool IdleWatch::eventFilter(QObject* /*watched*/, QEvent* event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::KeyPress || type == QEvent::InputMethod || type == QEvent::MouseButtonPress ||
        type == QEvent::Wheel)
        restart();
    return false;
}

void IdleWatch::restart() {
    if (const std::chrono::seconds limit = m_preferences.values().lockAfter; limit.count() > 0)
        m_timer.start(limit);
    else
        m_timer.stop();
}

} // namespace sotto::gui
