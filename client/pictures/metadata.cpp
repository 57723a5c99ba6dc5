#include "client/pictures/metadata.h"

#include "client/pictures/formats.h"
#include "common/base/encoding.h"

#include <algorithm>

namespace sotto::pictures {
namespace {

struct Format {
    qsizetype offset;
    std::string_view signature;
    /// Null if it cannot be cleaned.
    std::optional<QByteArray> (*clean)(ByteView);
};

using std::string_view_literals::operator""sv;

constexpr auto Formats = std::to_array<Format>({
    {0, "\xff\xd8\xff"sv, cleanJpeg},
    {0, "\x89PNG\r\n\x1a\n"sv, cleanPng},
    {0, "GIF87a"sv, cleanGif},
    {0, "GIF89a"sv, cleanGif},
    {8, "WEBPVP8"sv, cleanWebp},
    // The raw files of Canon, Fujifilm, Olympus and Panasonic. Those of others pass for TIFF at first.
    {0, "II*\0\x10\0\0\0CR"sv, nullptr},
    {4, "ftypcrx "sv, nullptr},
    {0, "FUJIFILMCCD-RAW"sv, nullptr},
    {0, "IIRO\x08\0"sv, nullptr},
    {0, "IIRS\x08\0"sv, nullptr},
    {0, "MMOR\0\0"sv, nullptr},
    {0, "IIU\0"sv, nullptr},
    {0, "II*\0"sv, cleanTiff},
    {0, "MM\0*"sv, cleanTiff},
    // BigTIFF, JPEG XL, JPEG 2000 and Photoshop.
    {0, "II+\0"sv, nullptr},
    {0, "MM\0+"sv, nullptr},
    {4, "JXL \r\n\x87\n"sv, nullptr},
    {4, "jP  \r\n\x87\n"sv, nullptr},
    {0, "8BPS\0"sv, nullptr},
});

/// A video has the same container, and other brands.
bool hasHeifBrand(ByteView start) {
    Reader box(start.first(std::min(start.size(), SignatureSize)));
    const qint64 size = box.u32();
    if (box.raw(4) != "ftyp")
        return false;
    for (qint64 position = 8; position < size && box.ok(); position += 4) {
        if (isAmong(box.raw(4), "mif1 msf1 heic heix avif avis"))
            return true;
    }
    return false;
}

std::optional<Format> formatOf(ByteView start) {
    const auto* found = std::ranges::find_if(Formats, [start](const Format& format) {
        return start.size() > format.offset &&
               start.sliced(format.offset).startsWith(ByteView(format.signature));
    });
    if (found != Formats.end())
        return *found;
    return hasHeifBrand(start) ? std::optional(Format{0, {}, cleanHeif}) : std::nullopt;
}

} // namespace

bool isAmong(ByteView name, ByteView names) {
    for (qsizetype position = 0; position + 4 <= names.size(); position += 5) {
        if (names.sliced(position, 4) == name)
            return true;
    }
    return false;
}

std::optional<ByteView> rangeOf(ByteView whole, quint64 offset, quint64 size) {
    const auto length = static_cast<quint64>(whole.size());
    if (offset > length || size > length - offset)
        return std::nullopt;
    return whole.sliced(static_cast<qsizetype>(offset), static_cast<qsizetype>(size));
}

bool isPicture(ByteView start) {
    return formatOf(start).has_value();
}

std::optional<QByteArray> withoutMetadata(ByteView picture) {
    const auto format = formatOf(picture);
    return format && format->clean != nullptr && picture.size() <= LargestCleaned ? format->clean(picture)
                                                                                  : std::nullopt;
}

bool turnsSideways(ByteView exif) {
    return orientationIn(exif) >= FirstSideways;
}

} // namespace sotto::pictures
