#include "server/daemon/process.h"

#include "server/routing/node.h"
#include "server/setup/wording.h"

#include <poll.h>
#include <sys/eventfd.h>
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

StopSignals::~StopSignals() {
    if (!m_enforcer.joinable())
        return;
    ::eventfd_write(m_ending.get(), 1);
    m_enforcer.join();
}

void StopSignals::exitAfter(std::chrono::milliseconds patience) {
    m_ending = Descriptor(::eventfd(0, EFD_CLOEXEC));
    m_enforcer = std::thread([this, patience] {
        // Nobody reads the signal, so it shows here as well as in the event loop.
        std::array<pollfd, 2> watched{{{m_ending.get(), POLLIN, 0}, {m_descriptor.get(), POLLIN, 0}}};
        while (::poll(watched.data(), watched.size(), -1) < 0 && errno == EINTR) {
        }
        if (::poll(watched.data(), 1, static_cast<int>(patience.count())) != 0)
            return;
        qCWarning(serverLog, "Stopped without waiting any longer for PostgreSQL or NATS.");
        std::_Exit(0);
    });
}

} // namespace sotto::server
