#pragma once

#include "common/base/clock.h"

namespace sotto::e2ee {

/// Counts how long a secret has been of no use, from the first time that it is looked at.
struct ErasureTimer {
    WallTime since{};

    bool hasStarted() const { return since != WallTime::zero(); }

    /// Starts it if need be. A start in the future counts as now.
    bool hasRunOut(WallTime now, std::chrono::milliseconds limit) {
        if (!hasStarted() || since > now)
            since = now;
        return now - since >= limit;
    }
};

} // namespace sotto::e2ee
