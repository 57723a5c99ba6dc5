#include "server/net/poller.h"

#include <sys/epoll.h>
#include <sys/eventfd.h>

#include <array>
#include <span>

namespace sotto::server {
namespace {

constexpr int MaxEventsPerRound = 256;

bool control(const Descriptor& epoll, int operation, int descriptor, std::uint32_t events, void* watcher) {
    epoll_event event{events, {.ptr = watcher}};
    return ::epoll_ctl(epoll.get(), operation, descriptor, &event) == 0;
}

} // namespace

Poller::Poller(std::function<void()> endOfRound)
    : m_endOfRound(std::move(endOfRound)), m_epoll(::epoll_create1(EPOLL_CLOEXEC)),
      m_wakeUp(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)), m_notifier(m_epoll.get(), QSocketNotifier::Read) {
    // Edge-triggered, so that the counter never needs reading.
    if (!control(m_epoll, EPOLL_CTL_ADD, m_wakeUp.get(), EPOLLIN | EPOLLET, nullptr))
        qFatal("cannot set up epoll: %s", qPrintable(qt_error_string()));
    QObject::connect(&m_notifier, &QSocketNotifier::activated, &m_notifier, [this] { runRound(); });
}

bool Poller::add(int descriptor, std::uint32_t events, Watcher& watcher) {
    return control(m_epoll, EPOLL_CTL_ADD, descriptor, events, &watcher);
}

void Poller::change(int descriptor, std::uint32_t events, Watcher& watcher) {
    control(m_epoll, EPOLL_CTL_MOD, descriptor, events, &watcher);
}

void Poller::wake() const {
    ::eventfd_write(m_wakeUp.get(), 1);
}

void Poller::runRound() {
    std::array<epoll_event, MaxEventsPerRound> events; // NOLINT(*-member-init): epoll_wait fills it
    const int count = ::epoll_wait(m_epoll.get(), events.data(), MaxEventsPerRound, 0);
    for (const epoll_event& event : std::span(events).first(std::max(count, 0))) {
        if (event.data.ptr != nullptr)
            static_cast<Watcher*>(event.data.ptr)->ready(event.events);
    }
    m_endOfRound();
}

} // namespace sotto::server
