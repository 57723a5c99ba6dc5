#pragma once

#include <QRandomGenerator>

#include <algorithm>
#include <chrono>

namespace sotto::core {

/// The wait after `failures` earlier ones: it doubles from `first` to `longest`, less up to half at random,
/// so that an office's clients do not all return at once.
inline std::chrono::milliseconds backOff(int failures, std::chrono::milliseconds first,
                                         std::chrono::milliseconds longest) {
    const qint64 full = std::min(first * (1 << std::min(failures, 20)), longest).count();
    return std::chrono::milliseconds(QRandomGenerator::global()->bounded(full / 2, full + 1));
}

} // namespace sotto::core
