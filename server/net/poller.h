#pragma once

#include "server/net/descriptor.h"

#include <QSocketNotifier>

#include <cstdint>
#include <functional>

namespace sotto::server {

/// Any number of descriptors behind one epoll descriptor in Qt's event loop, so that idle ones cost nothing.
class Poller {
public:
    class Watcher {
    public:
        virtual ~Watcher() = default;
        /// `events` are epoll's flags. A watcher is destroyed only between rounds.
        virtual void ready(std::uint32_t events) = 0;
    };

    /// Calls `endOfRound` after each set of events.
    explicit Poller(std::function<void()> endOfRound);

    /// Level-triggered, until the descriptor is closed.
    [[nodiscard]] bool add(int descriptor, std::uint32_t events, Watcher& watcher);
    void change(int descriptor, std::uint32_t events, Watcher& watcher);
    /// Causes a round. Safe from any thread.
    void wake() const;

private:
    void runRound();

    std::function<void()> m_endOfRound;
    Descriptor m_epoll;
    Descriptor m_wakeUp;
    QSocketNotifier m_notifier;
};

} // namespace sotto::server
