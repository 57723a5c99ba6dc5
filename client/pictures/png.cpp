#include "client/pictures/formats.h"
#include "client/pictures/metadata.h"
#include "common/base/encoding.h"

#include <zlib.h>

namespace sotto::pictures {
namespace {

constexpr ByteView PngChunksKept(
    "IHDR PLTE IDAT tRNS gAMA cHRM sRGB sBIT bKGD pHYs cICP mDCV mDCv cLLI cLLi acTL fcTL fdAT");
constexpr qsizetype LargestPngProfile = qsizetype{8} * 1024 * 1024;

QByteArray pngChunk(ByteView name, ByteView content) {
    const QByteArray covered = Writer().raw(name).raw(content).take();
    const auto checksum = static_cast<std::uint32_t>(crc32_z(0, unsignedData(covered), covered.size()));
    return Writer().count(content.size()).raw(covered).u32(checksum).take();
}

/// An iCCP chunk holds a name, a method and the deflated profile.
QByteArray cleanProfileChunk(ByteView content) {
    const ByteView deflated = content.sliced(std::min(content.indexOf('\0') + 2, content.size()));
    QByteArray profile(LargestPngProfile, Qt::Uninitialized);
    uLongf size = static_cast<uLong>(profile.size());
    if (uncompress(reinterpret_cast<Bytef*>(profile.data()), &size, unsignedData(deflated),
                   static_cast<uLong>(deflated.size())) != Z_OK)
        return {};
    const QByteArray plain = onlyColours({profile.constData(), static_cast<qsizetype>(size)});
    // Stored, because libpng refuses a profile that deflates very well. Qt puts the length in front.
    return plain.isEmpty()
               ? plain
               : pngChunk("iCCP", Writer().raw("ICC").u16(0).raw(qCompress(plain, 0).sliced(4)).take());
}

} // namespace

int orientationOfPng(ByteView picture) {
    Reader reader(picture);
    for (reader.raw(8); reader.ok(); reader.raw(4)) {
        const qsizetype size = reader.u32();
        const ByteView name = reader.raw(4);
        if (const ByteView content = reader.raw(size); name == "eXIf")
            return orientationIn(content);
    }
    return 1;
}

std::optional<QByteArray> cleanPng(ByteView picture) {
    Reader reader(picture);
    QByteArray clean = reader.raw(8).toByteArray();
    bool hasProfile = false;
    while (reader.ok()) {
        const qsizetype size = reader.u32();
        const ByteView name = reader.raw(4);
        const ByteView content = reader.raw(size);
        const ByteView checksum = reader.raw(4);
        if (!reader.ok())
            break;
        if (name == "IEND")
            return clean + pngChunk(name, {});
        if (isAmong(name, PngChunksKept))
            clean.append(Writer().count(size).take()).append(name).append(content).append(checksum);
        else if (name == "iCCP" && !std::exchange(hasProfile, true))
            clean += cleanProfileChunk(content);
        else if (name == "eXIf" && orientationIn(content) != 1)
            clean += pngChunk(name, onlyOrientation(content));
        // A capital says that the picture cannot be shown without this chunk.
        else if ((name[0] & 0x20) == 0)
            break;
    }
    return std::nullopt;
}

} // namespace sotto::pictures
