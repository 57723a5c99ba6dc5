#pragma once

#include <cstdint>

namespace sotto::cli {

enum class ExitCode : std::uint8_t {
    Done = 0,
    Failed = 1,
    Usage = 2,
    /// The server was silent or has no room. What was to be sent is in the outbox.
    TryLater = 75,
};

} // namespace sotto::cli
