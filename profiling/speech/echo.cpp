#include "profiling/speech/echo.h"

#include "profiling/speech/simulated_call.h"

#include <cmath>
#include <numbers>
#include <numeric>

namespace sotto::bench {
namespace {

/// Each path's delay in samples, and its gain.
constexpr std::array<std::pair<int, double>, 5> EchoPaths{
    {{3840, 0.5}, {4013, -0.2}, {4391, 0.12}, {5077, -0.06}, {6229, 0.03}}};
constexpr int SincReach = 12;

/// Between two samples, by a windowed sinc.
double soundAt(SoundView sound, double place) {
    const auto whole = static_cast<std::ptrdiff_t>(std::floor(place));
    double sum = 0;
    for (std::ptrdiff_t index = std::max<std::ptrdiff_t>(whole - SincReach + 1, 0);
         index <= whole + SincReach && index < std::ssize(sound); ++index) {
        const double angle = std::numbers::pi * (place - static_cast<double>(index));
        const double sinc = std::abs(angle) < 1e-9 ? 1 : std::sin(angle) / angle;
        sum += sound[index] * sinc * (1 + std::cos(angle / SincReach)) / 2;
    }
    return sum;
}

double energyAfterStart(SoundView sound) {
    sound = sound.subspan(samplesIn(2s));
    return std::inner_product(sound.begin(), sound.end(), sound.begin(), 1.0);
}

} // namespace

double EchoTrial::attenuationDb() const {
    return 10 * std::log10(energyAfterStart(echo) / energyAfterStart(returned));
}

EchoTrial speakIntoRoom(const crypto::Provider& crypto, SoundView speech, double drift, SoundView reply) {
    SimulatedCall call(crypto, {});
    EchoTrial trial;
    Sound played;
    // What the loudspeaker played, by the microphone's clock.
    std::vector<double> air;
    for (std::ptrdiff_t number = 0; played.size() < speech.size() + samplesIn(1s); ++number) {
        voice::Block room = blockOf(reply, number);
        for (voice::Sample& sample : room) {
            const auto now = std::ssize(trial.echo);
            while (std::ssize(air) <= now - EchoPaths.front().first)
                air.push_back(soundAt(played, static_cast<double>(air.size()) * (1 + drift)));
            double echo = 0;
            for (const auto& [delay, gain] : EchoPaths)
                echo += now >= delay ? gain * air[now - delay] : 0;
            trial.echo.push_back(voice::toSample(static_cast<float>(echo)));
            sample = voice::toSample(static_cast<float>(sample + echo));
        }
        const auto blocks = call.step({voice::Capture{blockOf(speech, number)}, voice::Capture{room}});
        trial.returned.insert(trial.returned.end(), blocks[0].begin(), blocks[0].end());
        played.insert(played.end(), blocks[1].begin(), blocks[1].end());
    }
    return trial;
}

} // namespace sotto::bench
