#include "profiling/harness/timing.h"

#include <algorithm>
#include <cmath>

namespace sotto::bench {
namespace {

using Nanoseconds = std::chrono::duration<double, std::nano>;

constexpr Nanoseconds Turn = std::chrono::milliseconds(2);
constexpr int FewestRounds = 3;

Nanoseconds timeCalls(const Operation& operation, int calls) {
    const auto start = std::chrono::steady_clock::now();
    for (int call = 0; call < calls; ++call)
        operation();
    return std::chrono::steady_clock::now() - start;
}

/// Also warms the caches.
int callsPerTurn(const Operation& operation) {
    operation();
    int calls = 1;
    while (timeCalls(operation, calls) < Turn * 0.7)
        calls *= 2;
    return calls;
}

} // namespace

double percentile(std::vector<double> samples, double fraction) {
    const auto chosen = samples.begin() + std::lround(fraction * static_cast<double>(samples.size() - 1));
    std::ranges::nth_element(samples, chosen);
    return *chosen;
}

std::vector<Samples> timeInterleaved(const std::vector<Operation>& operations,
                                     std::chrono::milliseconds budget) {
    std::vector<int> calls(operations.size());
    std::ranges::transform(operations, calls.begin(), callsPerTurn);
    std::vector<Samples> samples(operations.size());
    const auto end = std::chrono::steady_clock::now() + budget * std::ssize(operations);
    for (int round = 0; round < FewestRounds || std::chrono::steady_clock::now() < end; ++round) {
        for (std::size_t i = 0; i < operations.size(); ++i)
            samples[i].push_back(timeCalls(operations[i], calls[i]).count() / calls[i]);
    }
    return samples;
}

QHash<QString, Samples> reportMicroseconds(Report& report, const NamedOperations& operations,
                                           std::chrono::milliseconds budget) {
    std::vector<Operation> unnamed(operations.size());
    std::ranges::transform(operations, unnamed.begin(), &NamedOperations::value_type::second);
    const std::vector<Samples> samples = timeInterleaved(unnamed, budget);
    QHash<QString, Samples> byName;
    for (std::size_t i = 0; i < operations.size(); ++i) {
        report.figure(operations[i].first, median(samples[i]) / 1000, u"us"_s);
        byName.insert(operations[i].first, samples[i]);
    }
    return byName;
}

double speedup(const Samples& ours, const Samples& theirs) {
    Samples ratios(ours.size());
    std::ranges::transform(theirs, ours, ratios.begin(), std::divides());
    return median(std::move(ratios));
}

} // namespace sotto::bench
