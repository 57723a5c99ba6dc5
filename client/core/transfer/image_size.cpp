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
    } else if (reader.u16() == 0xffd8) {
        size = jpegSize(reader);
    }
    return size.isEmpty() ? QSize(0, 0) : size;
}

} // namespace sotto::core
