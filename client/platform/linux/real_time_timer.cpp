#include "client/platform/real_time_timer.h"

#include <QSocketNotifier>

#include <poll.h>
#include <sys/timerfd.h>
#include <unistd.h>

namespace sotto::platform {

struct RealTimeTimer::Native {
    int timer = ::timerfd_create(CLOCK_BOOTTIME, TFD_CLOEXEC);
    QSocketNotifier expiry{timer, QSocketNotifier::Read};
};

RealTimeTimer::RealTimeTimer() : m_native(std::make_unique<Native>()) {
    connect(&m_native->expiry, &QSocketNotifier::activated, this, [this] {
        start({});
        Q_EMIT timeout();
    });
}

RealTimeTimer::~RealTimeTimer() {
    m_native->expiry.setEnabled(false);
    ::close(m_native->timer);
}

void RealTimeTimer::start(std::chrono::seconds wait) {
    const itimerspec limit{.it_value = {.tv_sec = wait.count()}};
    ::timerfd_settime(m_native->timer, 0, &limit, nullptr);
}

bool RealTimeTimer::hasRunOut() const {
    pollfd timer{m_native->timer, POLLIN, 0};
    return ::poll(&timer, 1, 0) > 0;
}

} // namespace sotto::platform
