#include "common/protocol/frame.h"

#include <algorithm>
#include <array>

namespace sotto::protocol {
namespace {

std::array<char, FrameHeaderSize> frameHeader(FrameType type, qsizetype bodySize) {
    std::array<char, FrameHeaderSize> header{};
    qToBigEndian(static_cast<std::uint32_t>(1 + bodySize), header.data());
    header.back() = static_cast<char>(type);
    return header;
}

} // namespace

Writer beginFrame(FrameType type, qsizetype bodySize) {
    Writer writer(FrameHeaderSize + bodySize);
    writer.raw(frameHeader(type, bodySize));
    return writer;
}

QByteArray encodeFrame(FrameType type, ByteView body) {
    QByteArray frame(FrameHeaderSize + body.size(), Qt::Uninitialized);
    char* const rest = std::copy_n(frameHeader(type, body.size()).data(), FrameHeaderSize, frame.data());
    std::copy_n(body.data(), body.size(), rest);
    return frame;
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
