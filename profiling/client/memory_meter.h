#pragma once

#include "profiling/client/stage.h"

namespace sotto::bench {

struct MemoryPeaks {
    double overall = 0;
    /// Unlocking the profile takes 64 MiB for a moment, which would hide as much of what comes after.
    double connected = 0;
};

/// The number after `field` in /proc/PID/`file`, or 0 once the process has ended.
qint64 processNumber(qint64 processId, const QString& file, const QByteArray& field);

/// Follows `run` to its end, in MiB. `meanwhile` runs between two looks.
MemoryPeaks followMemory(ProgramRun& run, const std::function<void()>& meanwhile = {});

} // namespace sotto::bench
