#pragma once

#include "profiling/speech/sound.h"

#include <cmath>
#include <complex>
#include <numbers>

namespace sotto::test {

using bench::samplesIn;
using bench::Sound;
using bench::SoundView;

/// One for each person. None is a multiple of another, so that distortion cannot make one of another.
inline constexpr int AnaHz = 440;
inline constexpr int BenHz = 1010;
inline constexpr int CyHz = 1630;

inline Sound tone(int hertz, std::chrono::milliseconds length, double amplitude = 8000,
                  int rate = voice::SampleRate) {
    Sound sound(static_cast<std::size_t>(length.count() * rate / 1000));
    for (std::size_t index = 0; index < sound.size(); ++index) {
        const double turns = static_cast<double>(index) * hertz / rate;
        sound[index] = static_cast<voice::Sample>(amplitude * std::sin(2 * std::numbers::pi * turns));
    }
    return sound;
}

/// A second of a tone that comes in four bursts, which a noise suppressor takes for speech.
inline Sound beeps(int hertz) {
    Sound sound = tone(hertz, 1s);
    for (std::size_t index = 0; index < sound.size(); ++index) {
        const double swell = std::sin(8 * std::numbers::pi * static_cast<double>(index) / voice::SampleRate);
        sound[index] = static_cast<voice::Sample>(sound[index] * std::clamp(2 * swell + 1, 0.0, 1.0));
    }
    return sound;
}

inline double amplitudeAt(SoundView sound, int hertz) {
    std::complex<double> sum;
    for (std::size_t index = 0; index < sound.size(); ++index) {
        const auto place = static_cast<double>(index);
        const double window = 1 - std::cos(2 * std::numbers::pi * place / static_cast<double>(sound.size()));
        sum += sound[index] * window *
               std::polar(1.0, -2 * std::numbers::pi * place * hertz / voice::SampleRate);
    }
    return 2 * std::abs(sum) / static_cast<double>(sound.size());
}

/// In how many tenths of a second that tone can be heard.
inline int tenthsOf(int hertz, SoundView sound) {
    constexpr double Audible = 400;
    int tenths = 0;
    for (; sound.size() >= samplesIn(100ms); sound = sound.subspan(samplesIn(100ms)))
        tenths += amplitudeAt(sound.first(samplesIn(100ms)), hertz) > Audible ? 1 : 0;
    return tenths;
}

} // namespace sotto::test
