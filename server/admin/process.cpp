#include "server/admin/process.h"

#include <sys/resource.h>
#include <sys/signalfd.h>

#include <algorithm>
#include <csignal>

namespace sotto::server {
namespace {

/// For the database, admin commands and metrics, which must work however many clients there are.
constexpr qint64 ReservedDescriptors = 48;

Descriptor catchStopSignals() {
    sigset_t caught;
    sigemptyset(&caught);
    sigaddset(&caught, SIGTERM);
    sigaddset(&caught, SIGINT);
    pthread_sigmask(SIG_BLOCK, &caught, nullptr);
    return Descriptor(::signalfd(-1, &caught, SFD_CLOEXEC | SFD_NONBLOCK));
}

} // namespace

qint64 claimDescriptors() {
    rlimit limit{};
    ::getrlimit(RLIMIT_NOFILE, &limit);
    if (const rlimit raised{limit.rlim_max, limit.rlim_max}; ::setrlimit(RLIMIT_NOFILE, &raised) == 0)
        limit = raised;
    return std::max<qint64>(static_cast<qint64>(limit.rlim_cur) - ReservedDescriptors, 1);
}

StopSignals::StopSignals(std::function<void()> onStop)
    : m_descriptor(catchStopSignals()), m_notifier(m_descriptor.get(), QSocketNotifier::Read) {
    QObject::connect(&m_notifier, &QSocketNotifier::activated, &m_notifier,
                     [this, onStop = std::move(onStop)] {
                         m_notifier.setEnabled(false);
                         onStop();
                     });
}

} // namespace sotto::server
