#include "client/voice/video/frame.h"

#include <bitset>

namespace sotto::voice {

QByteArray VideoFrame::encode() const {
    const int flags = (kind == VideoKind::Screen ? 1 : 0) | (isKey ? 2 : 0) | (isExtra ? 4 : 0);
    return Writer(vp8.size() + 16)
        .u8(static_cast<std::uint8_t>(flags))
        .u32(reference)
        .u32(static_cast<std::uint32_t>(time.count()))
        .u16(static_cast<std::uint16_t>(fullSize.width()))
        .u16(static_cast<std::uint16_t>(fullSize.height()))
        .raw(vp8)
        .take();
}

std::optional<VideoFrame> VideoFrame::parse(ByteView plaintext) {
    Reader reader(plaintext);
    const std::bitset<8> flags(reader.u8());
    VideoFrame frame{flags[0] ? VideoKind::Screen : VideoKind::Camera,
                     flags[1],
                     flags[2],
                     reader.u32(),
                     std::chrono::milliseconds(reader.u32()),
                     {reader.u16(), reader.u16()},
                     reader.rest().toByteArray()};
    return frame.vp8.isEmpty() || !isVideoSize(frame.fullSize) ? std::nullopt
                                                               : std::optional(std::move(frame));
}

} // namespace sotto::voice
