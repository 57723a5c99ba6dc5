#include "client/platform/real_time_timer.h"

#include <poll.h>
#include <sys/timerfd.h>
#include <unistd.h>

namespace sotto::platform {

RealTimeTimer::RealTimeTimer()
    : m_timer(::timerfd_create(CLOCK_BOOTTIME, TFD_CLOEXEC)), m_expiry(m_timer, QSocketNotifier::Read) {
    connect(&m_expiry, &QSocketNotifier::activated, this, [this] {
        start({});
        Q_EMIT timeout();
    });
}

RealTimeTimer::~RealTimeTimer() {
    m_expiry.setEnabled(false);
    ::close(m_timer);
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the timer behind the descriptor.
void RealTimeTimer::start(std::chrono::seconds wait) {
    const itimerspec limit{.it_value = {.tv_sec = wait.count()}};
    ::timerfd_settime(m_timer, 0, &limit, nullptr);
}

bool RealTimeTimer::hasRunOut() const {
    pollfd timer{m_timer, POLLIN, 0};
    return ::poll(&timer, 1, 0) > 0;
}

} // namespace sotto::platform
