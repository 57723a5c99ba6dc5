#pragma once

// What a long-running server asks of the operating system.

#include "server/net/descriptor.h"

#include <QSocketNotifier>

#include <functional>

namespace sotto::server {

/// Raises the limit on open files as far as allowed. Gives the number of connections that this leaves room
/// for.
qint64 claimDescriptors();

/// Turns SIGTERM and SIGINT into a call from the event loop. Make it before any thread starts.
class StopSignals {
public:
    explicit StopSignals(std::function<void()> onStop);

private:
    Descriptor m_descriptor;
    QSocketNotifier m_notifier;
};

} // namespace sotto::server
