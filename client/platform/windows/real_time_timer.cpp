#include "client/platform/real_time_timer.h"

#include "common/base/literals.h"

#include <QTimer>

#include <windows.h>

namespace sotto::platform {
namespace {

/// Goes on while the computer sleeps, as no timer of Windows does.
std::chrono::milliseconds sinceBoot() {
    return std::chrono::milliseconds(::GetTickCount64());
}

} // namespace

struct RealTimeTimer::Native {
    QTimer look;
    std::chrono::milliseconds due{};
};

RealTimeTimer::RealTimeTimer() : m_native(std::make_unique<Native>()) {
    m_native->look.callOnTimeout(this, [this] {
        if (!hasRunOut())
            return;
        start({});
        Q_EMIT timeout();
    });
}

RealTimeTimer::~RealTimeTimer() = default;

void RealTimeTimer::start(std::chrono::seconds wait) {
    m_native->due = sinceBoot() + wait;
    if (wait > 0s)
        m_native->look.start(1s);
    else
        m_native->look.stop();
}

bool RealTimeTimer::hasRunOut() const {
    return m_native->look.isActive() && sinceBoot() >= m_native->due;
}

} // namespace sotto::platform
