#include "common/protocol/frame.h"

namespace sotto::protocol {

Writer beginFrame(FrameType type, qsizetype bodySize) {
    Writer writer(FrameHeaderSize + bodySize);
    writer.count(1 + bodySize).u8(static_cast<std::uint8_t>(type));
    return writer;
}

QByteArray encodeFrame(FrameType type, ByteView body) {
    return beginFrame(type, body.size()).raw(body).take();
}

Result<std::optional<Frame>> peekFrame(ByteView stream, qsizetype maxSize) {
    Reader reader(stream);
    const qsizetype length = reader.u32();
    if (!reader.ok())
        return std::optional<Frame>();
    if (length == 0)
        return ErrorCode::Malformed;
    if (length > maxSize)
        return ErrorCode::TooLarge;
    const Frame frame{static_cast<FrameType>(reader.u8()), reader.raw(length - 1)};
    return reader.ok() ? std::optional(frame) : std::nullopt;
}

} // namespace sotto::protocol
