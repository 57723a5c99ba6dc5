#pragma once

#include "common/crypto/provider.h"

#include <algorithm>
#include <memory>
#include <random>

namespace sotto::crypto {

/// For Provider::withRandom(): predictable bytes, the same for the same seed. Copies share one sequence,
/// which one thread uses at a time.
inline Provider::RandomSource seededRandom(std::uint64_t seed) {
    return [engine = std::make_shared<std::mt19937_64>(seed)](MutableBytes output) {
        std::ranges::generate(output, [&] { return static_cast<std::uint8_t>((*engine)()); });
    };
}

} // namespace sotto::crypto
