#include "profiling/harness/timing.h"

#include <QRandomGenerator>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sotto::bench {
namespace {

using Nanoseconds = std::chrono::duration<double, std::nano>;

constexpr Nanoseconds Turn = std::chrono::milliseconds(2);
constexpr int FewestRounds = 3;

/// Also warms the caches.
int callsPerTurn(const Batch& batch) {
    batch(1);
    int calls = 1;
    while (Nanoseconds(batch(calls)) < Turn * 0.7)
        calls *= 2;
    return calls;
}

std::vector<Samples> timeInTurns(const std::vector<Batch>& batches, std::chrono::milliseconds budget) {
    std::vector<int> calls(batches.size());
    std::ranges::transform(batches, calls.begin(), callsPerTurn);
    std::vector<Samples> samples(batches.size());
    std::vector<std::size_t> order(batches.size());
    std::iota(order.begin(), order.end(), 0);
    const auto end = std::chrono::steady_clock::now() + budget * std::ssize(batches);
    for (int round = 0; round < FewestRounds || std::chrono::steady_clock::now() < end; ++round) {
        // Or the same one would always follow a peer that leaves the caches cold, and its threads busy.
        std::shuffle(order.begin(), order.end(), *QRandomGenerator::global());
        for (const std::size_t i : order)
            samples[i].push_back(batches[i](calls[i]) / calls[i]);
    }
    return samples;
}

} // namespace

Batch batchOf(Operation operation) {
    return [operation = std::move(operation)](int calls) {
        const auto start = std::chrono::steady_clock::now();
        for (int call = 0; call < calls; ++call)
            operation();
        return Nanoseconds(std::chrono::steady_clock::now() - start).count();
    };
}

double percentile(std::vector<double> samples, double fraction) {
    const auto chosen = samples.begin() + std::lround(fraction * static_cast<double>(samples.size() - 1));
    std::ranges::nth_element(samples, chosen);
    return *chosen;
}

std::vector<Samples> timeInterleaved(const std::vector<Operation>& operations,
                                     std::chrono::milliseconds budget) {
    std::vector<Batch> batches(operations.size());
    std::ranges::transform(operations, batches.begin(), batchOf);
    return timeInTurns(batches, budget);
}

QHash<QString, Samples> reportMicroseconds(Report& report, const NamedOperations& operations,
                                           std::chrono::milliseconds budget) {
    NamedBatches batches;
    for (const auto& [name, operation] : operations)
        batches.emplace_back(name, batchOf(operation));
    return reportMicroseconds(report, batches, budget);
}

QHash<QString, Samples> reportMicroseconds(Report& report, const NamedBatches& batches,
                                           std::chrono::milliseconds budget) {
    std::vector<Batch> unnamed(batches.size());
    std::ranges::transform(batches, unnamed.begin(), &NamedBatches::value_type::second);
    const std::vector<Samples> samples = timeInTurns(unnamed, budget);
    QHash<QString, Samples> byName;
    for (std::size_t i = 0; i < batches.size(); ++i) {
        report.figure(batches[i].first, median(samples[i]) / 1000, u"us"_s);
        byName.insert(batches[i].first, samples[i]);
    }
    return byName;
}

void reportSpread(Report& report, const QString& name, const Samples& samples, const QString& unit,
                  const QString& remark) {
    report.figure(name, median(samples), unit, remark);
    report.figure(name + ".low"_L1, percentile(samples, 0.1), unit,
                  u"the 10th percentile of %1 rounds"_s.arg(samples.size()));
    report.figure(name + ".high"_L1, percentile(samples, 0.9), unit, u"the 90th"_s);
}

Samples speedups(const Samples& ours, const Samples& theirs) {
    Samples ratios(ours.size());
    std::ranges::transform(theirs, ours, ratios.begin(), std::divides());
    return ratios;
}

double speedup(const Samples& ours, const Samples& theirs) {
    return median(speedups(ours, theirs));
}

} // namespace sotto::bench
