#pragma once

// What the window and a decoder, which is a process of its own, say to each other through pipes. The window
// writes a Request and the file, and then one byte for each piece that it wants. The first piece is the
// Length.

#include <cstdint>

namespace sotto::decoders {

inline constexpr int SoundRate = 48'000;
inline constexpr int SoundChannels = 2;
inline constexpr std::int64_t LargestSoundPiece = std::int64_t{1} << 20;

struct Request {
    std::int64_t fileSize = 0;
    /// Where to begin, in milliseconds.
    std::int64_t from = 0;
    /// Pictures are shrunk to fit.
    std::int32_t width = 0;
    std::int32_t height = 0;
};

/// Its content follows.
struct PieceHeader {
    enum Kind : std::int64_t { // NOLINT(performance-enum-size): so that the header has no padding.
        /// `time` is zero for a still picture, and 1 for an animation, which never ends.
        Length,
        /// Premultiplied ARGB, as QImage has it.
        Picture,
        /// 16 bits, interleaved.
        Sound,
    };

    Kind kind = Length;
    std::int64_t time = 0;
    std::int64_t size = 0;
    std::int32_t width = 0;
    std::int32_t height = 0;
};

} // namespace sotto::decoders
