#pragma once

// What a long-running server asks of the operating system.

#include "server/net/descriptor.h"

#include <QSocketNotifier>

#include <chrono>
#include <functional>
#include <thread>

namespace sotto::server {

/// Raises the limit on open files as far as allowed. Gives the number of connections that this leaves room
/// for.
qint64 claimDescriptors();

/// Turns SIGTERM and SIGINT into a call from the event loop. Make it before any thread starts.
class StopSignals {
public:
    explicit StopSignals(std::function<void()> onStop);
    StopSignals(const StopSignals&) = delete;
    StopSignals& operator=(const StopSignals&) = delete;
    ~StopSignals();

    /// Ends the process if this object still exists that long after a signal, whatever any thread waits for.
    void exitAfter(std::chrono::milliseconds patience);

private:
    Descriptor m_descriptor;
    QSocketNotifier m_notifier;
    /// Becomes readable when this object goes.
    Descriptor m_ending;
    std::thread m_enforcer;
};

} // namespace sotto::server
