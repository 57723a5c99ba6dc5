#pragma once

#include "profiling/harness/timing.h"

namespace sotto::bench {

/// Starts a program that profiling/fetch-peers has built, with `work` and the sample text. For each line that
/// holds a number, it does that work so often and prints the nanoseconds, so the pipe is not timed. Empty if
/// the program is missing.
Batch outsidePeer(const QString& program, const QString& work);

} // namespace sotto::bench
