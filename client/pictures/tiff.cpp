// Exif has the structure of TIFF, so both are here.

#include "client/pictures/stencil.h"
#include "common/base/encoding.h"

#include <algorithm>

namespace sotto::pictures {
namespace {

constexpr qsizetype TiffEntrySize = 12;
constexpr quint32 OrientationTag = 274;
constexpr quint32 ColourProfileTag = 34675;
/// The size, layout, coding, resolution and colours of the pixels, and the number of the page.
constexpr auto TiffTagsKept =
    std::to_array<quint32>({254, 255, 256, 257, 258, 259, 262, 263, 266, 273, 274, 277, 278, 279,
                            280, 281, 282, 283, 284, 292, 293, 296, 297, 301, 317, 318, 319, 320,
                            322, 323, 324, 325, 332, 338, 339, 340, 341, 347, 529, 530, 531, 532});
/// A raw file or an old kind of JPEG has one of these: SubIFDs, JPEGInterchangeFormat, DNGVersion or
/// DNGPrivateData.
constexpr auto TiffTagsRefused = std::to_array<quint32>({330, 513, 50706, 50740});
/// Of the offsets and of the sizes: for strips, and for tiles.
constexpr std::array TiffPixelTags{std::pair<quint32, quint32>(273, 279),
                                   std::pair<quint32, quint32>(324, 325)};

struct TiffEntry {
    ByteView record;
    quint32 tag = 0;
    qsizetype itemSize = 0;
    /// Nothing if it points outside the file.
    std::optional<ByteView> value;
};

struct TiffDirectory {
    ByteView whole;
    std::vector<TiffEntry> entries;
    quint32 next = 0;

    const TiffEntry* find(quint32 tag) const {
        const auto found = std::ranges::find(entries, tag, &TiffEntry::tag);
        return found != entries.end() && found->value && found->itemSize > 0 ? &*found : nullptr;
    }
};

class TiffFile {
public:
    explicit TiffFile(ByteView bytes) : m_bytes(bytes), m_isLittle(bytes.startsWith("II")) {}

    /// Zero beyond the end of `field`.
    quint32 number(ByteView field, qsizetype offset, qsizetype size) const {
        const ByteView bytes = rangeOf(field, offset, size).value_or(ByteView());
        quint32 value = 0;
        for (qsizetype index = 0; index < bytes.size(); ++index)
            value = (value << 8) | static_cast<std::uint8_t>(bytes[m_isLittle ? size - 1 - index : index]);
        return value;
    }

    quint32 item(const TiffEntry& entry, qsizetype index) const {
        return number(entry.value.value_or(ByteView()), index * entry.itemSize, entry.itemSize);
    }

    QByteArray written(std::unsigned_integral auto value) const {
        const auto ordered = m_isLittle ? qToLittleEndian(value) : qToBigEndian(value);
        return {reinterpret_cast<const char*>(&ordered), sizeof ordered};
    }

    quint32 firstDirectory() const { return number(m_bytes, 4, 4); }

    std::optional<TiffDirectory> directoryAt(quint32 offset) const {
        const qsizetype count = number(m_bytes, offset, 2);
        const auto whole = rangeOf(m_bytes, offset, 2 + (count * TiffEntrySize));
        if (!whole)
            return std::nullopt;
        TiffDirectory directory{*whole, {}, number(m_bytes, offset + whole->size(), 4)};
        for (qsizetype index = 0; index < count; ++index)
            directory.entries.push_back(entryIn(whole->sliced(2 + (index * TiffEntrySize), TiffEntrySize)));
        return directory;
    }

private:
    TiffEntry entryIn(ByteView record) const {
        constexpr std::array ItemSizes{0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4};
        const quint32 type = number(record, 2, 2);
        const qsizetype itemSize = type < ItemSizes.size() ? ItemSizes.at(type) : 0;
        const qsizetype size = itemSize * number(record, 4, 4);
        return {record, number(record, 0, 2), itemSize,
                size <= 4 ? record.sliced(8, size) : rangeOf(m_bytes, number(record, 8, 4), size)};
    }

    ByteView m_bytes;
    bool m_isLittle;
};

/// Returns how many pieces of pixels there are.
qsizetype keepTiffPixels(ByteView picture, const TiffDirectory& directory, Stencil& stencil) {
    const TiffFile file(picture);
    qsizetype pieces = 0;
    for (const auto& [offsetsTag, sizesTag] : TiffPixelTags) {
        const TiffEntry* offsets = directory.find(offsetsTag);
        const TiffEntry* sizes = directory.find(sizesTag);
        if (offsets == nullptr || sizes == nullptr)
            continue;
        const qsizetype count = offsets->value.value_or(ByteView()).size() / offsets->itemSize;
        for (qsizetype index = 0; index < count && stencil.isSound(); ++index, ++pieces)
            stencil.keep(rangeOf(picture, file.item(*offsets, index), file.item(*sizes, index)));
    }
    return pieces;
}

void keepTiffPage(ByteView picture, const TiffDirectory& directory, Stencil& stencil) {
    const TiffFile file(picture);
    QByteArray records;
    for (const TiffEntry& entry : directory.entries) {
        if (std::ranges::count(TiffTagsRefused, entry.tag) > 0) {
            stencil.fail();
        } else if (std::ranges::count(TiffTagsKept, entry.tag) > 0) {
            if (!entry.value || entry.value->size() > 4)
                stencil.keep(entry.value);
            records.append(entry.record);
        } else if (entry.tag == ColourProfileTag && entry.value && &entry == directory.find(entry.tag)) {
            const QByteArray profile = onlyColours(*entry.value);
            stencil.put(*entry.value, profile);
            if (!profile.isEmpty())
                records.append(entry.record.first(4))
                    .append(file.written(static_cast<quint32>(profile.size())))
                    .append(entry.record.last(4));
        }
    }
    const auto place = rangeOf(picture, directory.whole.data() - picture.data(), directory.whole.size() + 4);
    if (!place || keepTiffPixels(picture, directory, stencil) == 0)
        stencil.fail();
    else
        stencil.put(*place, QByteArray(file.written(static_cast<quint16>(records.size() / TiffEntrySize)) +
                                       records + file.written(directory.next)));
}

} // namespace

int orientationIn(ByteView exif) {
    const TiffFile file(exif.startsWith({"Exif\0\0", 6}) ? exif.sliced(6) : exif);
    const TiffDirectory directory = file.directoryAt(file.firstDirectory()).value_or(TiffDirectory());
    const TiffEntry* entry = directory.find(OrientationTag);
    const quint32 orientation = entry != nullptr ? file.item(*entry, 0) : 1;
    return orientation >= 1 && orientation <= 8 ? static_cast<int>(orientation) : 1;
}

QByteArray onlyOrientation(ByteView exif) {
    const auto orientation = static_cast<std::uint16_t>(orientationIn(exif));
    if (orientation == 1)
        return {};
    Writer writer;
    writer.raw("MM").u16(42).u32(8).u16(1);
    return writer.u16(OrientationTag).u16(3).u32(1).u16(orientation).u16(0).u32(0).take();
}

std::optional<QByteArray> cleanTiff(ByteView picture) {
    constexpr int MostPages = 4096;
    const TiffFile file(picture);
    Stencil stencil(picture);
    stencil.keep(rangeOf(picture, 0, 8));
    quint32 offset = file.firstDirectory();
    qsizetype directoryBytes = 0;
    for (int page = 0; stencil.isSound() && (page == 0 || offset != 0); ++page) {
        const auto directory = file.directoryAt(offset);
        directoryBytes += directory ? directory->whole.size() : 0;
        if (!directory || page == MostPages || directoryBytes > picture.size())
            return std::nullopt;
        keepTiffPage(picture, *directory, stencil);
        offset = directory->next;
    }
    return stencil.take();
}

} // namespace sotto::pictures
