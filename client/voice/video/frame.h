#pragma once

#include "client/voice/video/picture.h"

namespace sotto::voice {

/// What a sealed frame of video holds.
struct VideoFrame {
    VideoKind kind = VideoKind::Camera;
    /// As in protocol::VideoPiece, which only the server has vouched for.
    bool isKey = false;
    bool isExtra = false;
    /// The number of the one frame that it needs.
    std::uint32_t reference = 0;
    /// When it was taken, counted from the first block of the sender's sound.
    std::chrono::milliseconds time{};
    /// That of the highest grade.
    QSize fullSize;
    QByteArray vp8;

    QByteArray encode() const;
    static std::optional<VideoFrame> parse(ByteView plaintext);
};

} // namespace sotto::voice
