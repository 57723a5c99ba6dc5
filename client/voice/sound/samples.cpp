#include "client/voice/sound/samples.h"

#include <cmath>
#include <numeric>

namespace sotto::voice {

Loudness loudnessOf(std::span<const Sample> samples) {
    constexpr double FullScalePower = 32768.0 * 32768.0;
    const auto energy = std::inner_product(samples.begin(), samples.end(), samples.begin(), std::int64_t{0});
    if (energy == 0)
        return 0;
    const double power = static_cast<double>(energy) / static_cast<double>(samples.size());
    return static_cast<Loudness>(std::clamp(100 + 10 * std::log10(power / FullScalePower), 0.0, 100.0));
}

Sample toSample(float value) {
    return std::isnan(value) ? Sample{0}
                             : static_cast<Sample>(std::lrint(std::clamp(value, -32768.F, 32767.F)));
}

} // namespace sotto::voice
