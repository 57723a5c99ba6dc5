#pragma once

#include "common/base/encoding.h"
#include "common/crypto/provider.h"

#include <algorithm>
#include <chrono>

namespace sotto::core {

/// The wait after `failures` earlier ones: it doubles from `first` to `longest`, less up to half at random,
/// so that an office's clients do not all return at once.
inline std::chrono::milliseconds backOff(const crypto::Provider& crypto, int failures,
                                         std::chrono::milliseconds first, std::chrono::milliseconds longest) {
    const std::chrono::milliseconds full = std::min(first * (1 << std::min(failures, 20)), longest);
    const qint64 draw = Reader(crypto.randomId<FixedBytes<4, struct JitterRole>>()).u32();
    return full - std::chrono::milliseconds(draw % (full.count() / 2 + 1));
}

} // namespace sotto::core
