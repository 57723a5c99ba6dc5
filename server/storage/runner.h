#pragma once

#include <functional>

namespace sotto::server {

/// Where work on a store runs: a thread in the server, or whenever a simulation chooses.
template <typename State>
class Runner {
public:
    virtual ~Runner() = default;

    /// Runs `work`, and later calls `done` on the caller's thread. Both keep the order of posting.
    virtual void post(std::function<void(State&)> work, std::function<void()> done) = 0;
};

} // namespace sotto::server
