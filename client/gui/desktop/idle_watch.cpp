#include "client/gui/desktop/idle_watch.h"

#include <QCoreApplication>

#include <poll.h>
#include <sys/timerfd.h>
#include <unistd.h>

namespace sotto::gui {

IdleWatch::IdleWatch(const Preferences& preferences, QObject* parent)
    : QObject(parent), m_preferences(preferences), m_timer(::timerfd_create(CLOCK_BOOTTIME, TFD_CLOEXEC)),
      m_expiry(m_timer, QSocketNotifier::Read) {
    connect(&m_expiry, &QSocketNotifier::activated, this, [this] {
        restart();
        Q_EMIT idle();
    });
    connect(&preferences, &Preferences::changed, this, &IdleWatch::restart);
    QCoreApplication::instance()->installEventFilter(this);
    restart();
}

IdleWatch::~IdleWatch() {
    m_expiry.setEnabled(false);
    ::close(m_timer);
}

bool IdleWatch::eventFilter(QObject* /*watched*/, QEvent* event) {
    const QEvent::Type type = event->type();
    const bool isInput = type == QEvent::KeyPress || type == QEvent::InputMethod ||
                         type == QEvent::MouseButtonPress || type == QEvent::Wheel;
    // The key that wakes the computer can be here before the news of the timer.
    if (isInput && !hasRunOut())
        restart();
    return false;
}

void IdleWatch::restart() {
    // Zero stops it.
    const itimerspec limit{.it_value = {.tv_sec = m_preferences.values().lockAfter.count()}};
    ::timerfd_settime(m_timer, 0, &limit, nullptr);
}

bool IdleWatch::hasRunOut() const {
    pollfd timer{m_timer, POLLIN, 0};
    return ::poll(&timer, 1, 0) > 0;
}

} // namespace sotto::gui
