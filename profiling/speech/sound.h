#pragma once

// Sounds for the voice benchmark and the tests of calls.

#include "client/voice/sound/samples.h"

#include <vector>

namespace sotto::bench {

using Sound = std::vector<voice::Sample>;
using SoundView = std::span<const voice::Sample>;

constexpr std::size_t samplesIn(std::chrono::milliseconds time) {
    return static_cast<std::size_t>(time.count()) * voice::SampleRate / 1000;
}

/// The whole of a sound file, at the rate of a call. Throws Failure.
Sound readSound(const QString& path);
/// Sentences that espeak-ng speaks in several voices, each with a pause after it. Throws Failure.
std::vector<Sound> synthesizeSentences();
Sound joined(const std::vector<Sound>& sounds);
/// White noise of this loudness, the same for the same seed.
Sound noise(std::size_t size, voice::Loudness loudness, unsigned seed);

/// The block with this number. Silence lies outside the sound.
voice::Block blockOf(SoundView sound, std::ptrdiff_t number);
/// By how many samples `heard` lags `spoken`, up to `longest`: the best match of their envelopes, to a
/// quarter of a millisecond.
std::size_t lagOf(SoundView spoken, SoundView heard, std::chrono::milliseconds longest);
/// The same sound at another rate.
std::vector<float> resampled(SoundView sound, int rate);

} // namespace sotto::bench
