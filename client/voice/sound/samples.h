#pragma once

// All sound inside a call is mono, 16 bits, 48 kHz.

#include "common/base/literals.h"

#include <array>
#include <cstdint>
#include <span>

namespace sotto::voice {

using Sample = std::int16_t;
inline constexpr int SampleRate = 48'000;

/// The step of capture, cleaning and playback. WebRTC takes no other.
inline constexpr auto BlockTime = 10ms;
inline constexpr int BlockSize = SampleRate / 100;
using Block = std::array<Sample, BlockSize>;

/// What one packet holds. In a small call it is one block, which is sooner there and costs more headers.
inline constexpr int BlocksPerFrame = 2;
inline constexpr int FrameSize = BlocksPerFrame * BlockSize;
using FrameSamples = std::array<Sample, FrameSize>;

/// In dB above -100 dBFS: 0 is silence and 100 full scale.
using Loudness = std::uint8_t;
/// Soft speech is above this, and a room whose noise has been suppressed is below.
inline constexpr Loudness SpeechLoudness = 55;
/// For how many blocks someone still counts as speaking, to bridge the gaps between words.
inline constexpr int SpeakingHold = 400ms / BlockTime;

Loudness loudnessOf(std::span<const Sample> samples);
/// Rounds, and clips what is out of range.
Sample toSample(float value);

} // namespace sotto::voice
