#pragma once

#include "common/base/encoding.h"
#include "common/base/result.h"

namespace sotto::protocol {

enum class FrameType : std::uint8_t {
    Request = 1,
    Reply = 2,
    Event = 3,
    Send = 4,
    Stored = 5,
    Deliver = 6,
    Ack = 7,
    Ping = 8,
    Pong = 9,
    Chunk = 10,
    Voice = 11,
    Video = 12,
};

inline constexpr qsizetype FrameHeaderSize = 5;

/// `type` may be a value that this version has no name for.
struct Frame {
    FrameType type;
    ByteView body;

    qsizetype wireSize() const { return FrameHeaderSize + body.size(); }
};

/// A writer that holds a frame's header, and room for a body of exactly `bodySize`.
Writer beginFrame(FrameType type, qsizetype bodySize);
QByteArray encodeFrame(FrameType type, ByteView body = {});

/// The frame at the start of `stream`, or nothing if more bytes are needed. A length of zero (Malformed) or
/// above `maxSize` (TooLarge) fails as soon as its four bytes are there.
Result<std::optional<Frame>> peekFrame(ByteView stream, qsizetype maxSize);

} // namespace sotto::protocol
