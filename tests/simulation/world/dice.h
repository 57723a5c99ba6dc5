#pragma once

#include "tests/simulation/world/virtual_time.h"

#include <random>

namespace sotto::simulation {

/// Every choice of a run. The standard's distributions are not used, since they differ between libraries.
class Dice {
public:
    explicit Dice(quint64 seed) : m_engine(seed) {}

    qint64 below(qint64 limit) { return static_cast<qint64>(m_engine() % static_cast<quint64>(limit)); }
    bool oneIn(qint64 count) { return below(count) == 0; }
    Duration upTo(Duration longest) { return Duration(1 + below(longest.count())); }

    /// As likely to be about a millisecond as about a second, so that close races are common.
    Duration anyUpTo(Duration longest) {
        return upTo(std::max<Duration>(Duration(1), longest / (qint64{1} << (3 * below(4)))));
    }

    auto pick(const auto& items) { return items[below(std::ssize(items))]; }

private:
    std::mt19937_64 m_engine;
};

} // namespace sotto::simulation
