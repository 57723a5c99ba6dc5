#include "client/pictures/formats.h"
#include "common/base/encoding.h"

namespace sotto::pictures {
namespace {

constexpr qsizetype WebpFrameHeaderSize = 16;

struct RiffChunk {
    ByteView name;
    ByteView content;

    static RiffChunk read(Reader& reader) {
        const ByteView name = reader.raw(4);
        const ByteView content = reader.raw(qbswap(reader.u32()));
        reader.raw(std::min(content.size() & 1, reader.remaining()));
        return {name, content};
    }

    QByteArray written() const {
        Writer writer(content.size() + 9);
        writer.raw(name).u32(qbswap(static_cast<std::uint32_t>(content.size()))).raw(content);
        return writer.raw(QByteArray(content.size() & 1, '\0')).take();
    }
};

QByteArray cleanWebpFrame(ByteView frame) {
    Reader reader(frame);
    QByteArray clean = reader.raw(WebpFrameHeaderSize).toByteArray();
    while (reader.remaining() > 0) {
        if (const RiffChunk chunk = RiffChunk::read(reader); isAmong(chunk.name, "ALPH VP8  VP8L"))
            clean += chunk.written();
    }
    return clean;
}

} // namespace

std::optional<QByteArray> cleanWebp(ByteView picture) {
    constexpr char HasProfile = 0x20;
    constexpr char HasExif = 0x08;
    constexpr char HasAlphaOrAnimation = 0x12;
    constexpr qsizetype FlagsAt = 12;

    Reader file(picture);
    Reader reader(RiffChunk::read(file).content);
    QByteArray clean = reader.raw(4).toByteArray();
    char flags = 0;
    while (reader.remaining() > 0) {
        const RiffChunk chunk = RiffChunk::read(reader);
        if (isAmong(chunk.name, "VP8X VP8  VP8L ALPH ANIM")) {
            clean += chunk.written();
        } else if (chunk.name == "ANMF") {
            clean += RiffChunk{chunk.name, cleanWebpFrame(chunk.content)}.written();
        } else if (isAmong(chunk.name, "ICCP EXIF")) {
            const bool isProfile = chunk.name == "ICCP";
            const QByteArray kept = isProfile ? onlyColours(chunk.content) : onlyOrientation(chunk.content);
            if (kept.isEmpty())
                continue;
            clean += RiffChunk{chunk.name, kept}.written();
            flags |= isProfile ? HasProfile : HasExif;
        }
    }
    if (!reader.ok() || !picture.startsWith("RIFF") || clean.size() <= FlagsAt ||
        !clean.startsWith("WEBPVP8"))
        return std::nullopt;
    if (clean.startsWith("WEBPVP8X"))
        clean[FlagsAt] = static_cast<char>((clean.at(FlagsAt) & HasAlphaOrAnimation) | flags);
    return RiffChunk{"RIFF", clean}.written();
}

} // namespace sotto::pictures
