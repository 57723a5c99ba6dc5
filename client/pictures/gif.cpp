#include "client/pictures/formats.h"
#include "common/base/encoding.h"

namespace sotto::pictures {
namespace {

void skipPalette(Reader& reader, std::uint8_t flags) {
    reader.raw((flags & 0x80) != 0 ? 6 << (flags & 7) : 0);
}

void skipGifData(Reader& reader) {
    while (!reader.raw(reader.u8()).isEmpty()) {
    }
}

} // namespace

std::optional<QByteArray> cleanGif(ByteView picture) {
    Reader reader(picture);
    const auto position = [&] { return picture.size() - reader.remaining(); };
    reader.raw(10);
    const std::uint8_t screenFlags = reader.u8();
    reader.raw(2);
    skipPalette(reader, screenFlags);
    QByteArray clean = picture.first(position()).toByteArray();

    while (reader.remaining() > 0) {
        const qsizetype start = position();
        const std::uint8_t kind = reader.u8();
        if (kind == ';')
            break;
        if (kind == ',') {
            reader.raw(8);
            skipPalette(reader, reader.u8());
        } else if (kind != '!') {
            return std::nullopt;
        }
        reader.u8();
        skipGifData(reader);
        const ByteView block = picture.sliced(start, position() - start);
        // A frame, its timing and transparency, and the number of loops.
        if (kind == ',' || (block.startsWith("!\xf9") && block.size() == 8) ||
            (block.startsWith("!\xff\x0bNETSCAPE2.0") && block.size() == 19))
            clean.append(block);
    }
    return reader.ok() ? std::optional(clean + ';') : std::nullopt;
}

} // namespace sotto::pictures
