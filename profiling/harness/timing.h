#pragma once

#include "profiling/harness/report.h"

#include <QHash>

#include <chrono>
#include <functional>
#include <vector>

namespace sotto::bench {

/// The sample below which `fraction` of the others lie. `samples` is not empty.
double percentile(std::vector<double> samples, double fraction);

inline double median(std::vector<double> samples) {
    return percentile(std::move(samples), 0.5);
}

using Operation = std::function<void()>;

inline double secondsFor(const Operation& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

inline double millisecondsFor(const Operation& work) {
    return 1e3 * secondsFor(work);
}

/// Does its work that many times, and gives the nanoseconds that this took.
using Batch = std::function<double(int calls)>;

Batch batchOf(Operation operation);

/// Nanoseconds for each call of one operation, one sample for each round.
using Samples = std::vector<double>;

/// Times `operations` in turns of about 2 ms, for about `budget` each, so that a machine whose speed drifts
/// slows all of them alike. Gives samples in the order of `operations`.
std::vector<Samples> timeInterleaved(const std::vector<Operation>& operations,
                                     std::chrono::milliseconds budget);

using NamedOperations = std::vector<std::pair<QString, Operation>>;

/// Runs timeInterleaved(), reports each median under its name, and gives the samples by name.
QHash<QString, Samples> reportMicroseconds(Report& report, const NamedOperations& operations,
                                           std::chrono::milliseconds budget);

using NamedBatches = std::vector<std::pair<QString, Batch>>;

QHash<QString, Samples> reportMicroseconds(Report& report, const NamedBatches& batches,
                                           std::chrono::milliseconds budget);

/// Reports the median of `samples` as `name`, and their 10th and 90th percentiles as `name`.low and
/// `name`.high.
void reportSpread(Report& report, const QString& name, const Samples& samples, const QString& unit,
                  const QString& remark = {});

/// For each round, how many times faster `ours` is than `theirs`.
Samples speedups(const Samples& ours, const Samples& theirs);

/// How many times faster `ours` is than `theirs`: the median of those.
double speedup(const Samples& ours, const Samples& theirs);

} // namespace sotto::bench
