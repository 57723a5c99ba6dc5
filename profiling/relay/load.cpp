#include "profiling/relay/load.h"

#include "profiling/harness/suite.h"
#include "profiling/relay/process_meter.h"

#include <poll.h>
#include <sys/epoll.h>

namespace sotto::bench {
namespace {

std::chrono::nanoseconds steadyNow() {
    return std::chrono::steady_clock::now().time_since_epoch();
}

} // namespace

Talkers Subject::logInMany(int first, int count) const {
    Talkers talkers;
    talkers.reserve(count);
    for (int user = first; user < first + count; ++user)
        talkers.push_back(logIn(user));
    return talkers;
}

Load::Load(const Subject& subject, int users)
    : m_processId(subject.processId()), m_talkers(subject.logInMany(0, users)),
      m_epoll(::epoll_create1(EPOLL_CLOEXEC)) {
    for (int user = 0; user < users; ++user) {
        epoll_event event{EPOLLIN, {.fd = user}};
        ensure(::epoll_ctl(m_epoll.get(), EPOLL_CTL_ADD, m_talkers[user]->tls().descriptor(), &event) == 0,
               "Cannot watch a connection.");
    }
}

LoadResult Load::closedLoop(int inFlight, std::chrono::milliseconds duration) {
    return measure([&] {
        const auto end = steadyNow() + duration;
        for (int sent = 0; sent < inFlight; ++sent)
            sendFrom(sent % static_cast<int>(m_talkers.size()));
        for (const auto& talker : m_talkers)
            talker->tls().flush();
        while (steadyNow() < end)
            poll(10ms, true);
    });
}

LoadResult Load::paced(int perSecond, std::chrono::milliseconds duration) {
    return measure([&] {
        const auto start = steadyNow();
        for (auto due = start; due < start + duration; due += std::chrono::nanoseconds(1s) / perSecond) {
            for (auto left = due - steadyNow(); left > 0ns; left = due - steadyNow())
                poll(left, false);
            const auto user = static_cast<int>(m_random() % m_talkers.size());
            sendFrom(user);
            m_talkers[user]->tls().flush();
        }
    });
}

void Load::sendFrom(int user) {
    const std::size_t other = (user + 1 + (m_random() % (m_talkers.size() - 1))) % m_talkers.size();
    m_talkers[user]->send(static_cast<int>(other), steadyNow().count());
    ++m_inFlight;
}

void Load::poll(std::chrono::nanoseconds longest, bool answering) {
    std::array<epoll_event, 128> events{};
    const auto collect = [&] { return ::epoll_wait(m_epoll.get(), events.data(), events.size(), 0); };
    int count = collect();
    if (count <= 0) {
        // epoll_wait() cannot wait for less than a millisecond.
        pollfd watched{m_epoll.get(), POLLIN, 0};
        const timespec timeout{longest / 1s, (longest % 1s).count()};
        count = ::ppoll(&watched, 1, &timeout, nullptr) > 0 ? collect() : 0;
    }
    for (const epoll_event& event : std::span(events).first(std::max(count, 0))) {
        const int user = event.data.fd;
        Talker& talker = *m_talkers[user];
        talker.tls().fill();
        ensure(talker.tls().isOpen(), "The server closed a connection under load.");
        talker.receive([&](qint64 stamp) {
            m_latenciesMs.push_back(static_cast<double>(steadyNow().count() - stamp) / 1e6);
            --m_inFlight;
            if (answering)
                sendFrom(user);
        });
        talker.tls().flush();
    }
}

LoadResult Load::measure(const std::function<void()>& sending) {
    const double cpuBefore = cpuSeconds(m_processId);
    const auto start = steadyNow();
    sending();
    for (const QDeadlineTimer deadline(Patience); m_inFlight > 0; poll(10ms, false))
        ensure(!deadline.hasExpired(), "A message never arrived.");
    for (const auto& talker : m_talkers)
        talker->settle();

    const auto messages = static_cast<double>(m_latenciesMs.size());
    return {messages / std::chrono::duration<double>(steadyNow() - start).count(),
            (cpuSeconds(m_processId) - cpuBefore) * 1e6 / messages, std::exchange(m_latenciesMs, {})};
}

} // namespace sotto::bench
