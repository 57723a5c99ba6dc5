#include "client/core/transfer/image_size.h"

#include "client/pictures/metadata.h"
#include "common/base/encoding.h"

namespace sotto::core {
namespace {

QSize jpegSize(Reader& segments) {
    bool isSideways = false;
    while (segments.u8() == 0xff) {
        const std::uint8_t marker = segments.u8();
        Reader segment(segments.raw(std::max(segments.u16() - 2, 0)));
        if (marker == 0xe1 && segment.raw(6) == ByteView("Exif\0\0", 6))
            isSideways = pictures::turnsSideways(segment.rest());
        // The frame headers of baseline, extended and progressive images.
        if (marker >= 0xc0 && marker <= 0xc2) {
            segment.u8();
            const int height = segment.u16();
            const QSize stored(segment.u16(), height);
            return isSideways ? stored.transposed() : stored;
        }
    }
    return {};
}

QSize webpSize(ByteView content) {
    Reader reader(content.sliced(12));
    const ByteView kind = reader.raw(4);
    reader.u32();
    if (kind == "VP8L") {
        reader.u8();
        const std::uint32_t bits = qbswap(reader.u32());
        return {static_cast<int>(bits & 0x3fffU) + 1, static_cast<int>((bits >> 14U) & 0x3fffU) + 1};
    }
    const bool isExtended = kind == "VP8X";
    reader.raw(isExtended ? 4 : 6);
    const auto side = [&] {
        const int low = qbswap(reader.u16());
        return isExtended ? low + (reader.u8() << 16) + 1 : low & 0x3fff;
    };
    return QSize{side(), side()};
}

/// The largest of its pictures is the whole; the others are its tiles and thumbnails.
QSize heifSize(ByteView header) {
    QSize size(0, 0);
    for (qsizetype at = 0; (at = header.indexOf(ByteView("\0\0\0\x14ispe", 8), at)) >= 0; ++at) {
        Reader extent(header.sliced(at + 8));
        extent.u32();
        size = size.expandedTo(QSize{static_cast<int>(extent.u32()), static_cast<int>(extent.u32())});
    }
    const qsizetype turn = header.indexOf(ByteView("\0\0\0\x09irot", 8));
    return turn >= 0 && Reader(header.sliced(turn + 8)).u8() % 2 == 1 ? size.transposed() : size;
}

} // namespace

QSize imageSize(ByteView content) {
    Reader reader(content);
    QSize size;
    if (content.startsWith("\x89PNG\r\n\x1a\n")) {
        reader.raw(16);
        size = QSize{static_cast<int>(reader.u32()), static_cast<int>(reader.u32())};
        if (pictures::orientationOfPng(content) >= pictures::FirstSideways)
            size.transpose();
    } else if (content.startsWith("GIF87a") || content.startsWith("GIF89a")) {
        reader.raw(6);
        size = QSize{qbswap(reader.u16()), qbswap(reader.u16())};
    } else if (content.size() > 30 && content.startsWith("RIFF") && content.sliced(8).startsWith("WEBP")) {
        size = webpSize(content);
    } else if (content.size() > 30 && content.sliced(4).startsWith("ftyp") && pictures::isPicture(content)) {
        size = heifSize(content.first(std::min<qsizetype>(content.size(), 1 << 16)));
    } else if (reader.u16() == 0xffd8) {
        size = jpegSize(reader);
    }
    return size.isEmpty() ? QSize(0, 0) : size;
}

} // namespace sotto::core
