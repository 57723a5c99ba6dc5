#include "client/pictures/formats.h"
#include "common/base/encoding.h"

namespace sotto::pictures {
namespace {

constexpr std::uint8_t JpegEnd = 0xd9;
constexpr std::uint8_t JpegScan = 0xda;
constexpr std::uint8_t JpegApp = 0xe0;
constexpr ByteView ExifLabel("Exif\0\0", 6);
constexpr ByteView IccLabel("ICC_PROFILE\0", 12);

QByteArray jpegSegment(std::uint8_t marker, ByteView content) {
    return Writer()
        .u8(0xff)
        .u8(marker)
        .u16(static_cast<std::uint16_t>(content.size() + 2))
        .raw(content)
        .take();
}

/// Up to the next marker that is no restart.
qsizetype lengthOfScan(ByteView rest) {
    for (qsizetype at = rest.indexOf('\xff'); at >= 0 && at + 1 < rest.size();
         at = rest.indexOf('\xff', at + 1)) {
        const auto next = static_cast<std::uint8_t>(rest[at + 1]);
        if (next != 0 && next != 0xff && (next < 0xd0 || next > 0xd7))
            return at;
    }
    return rest.size();
}

/// What the application segments say about showing the picture.
class JpegNotes {
public:
    void take(std::uint8_t marker, ByteView content) {
        if (marker == JpegApp && content.startsWith({"JFIF\0", 5}) && content.size() >= 12 &&
            m_jfif.isEmpty())
            m_jfif = jpegSegment(marker, Writer().raw(content.first(12)).u16(0).take());
        else if (marker == JpegApp + 1 && content.startsWith(ExifLabel) && m_exif.isEmpty())
            m_exif = content;
        else if (marker == JpegApp + 2 && content.startsWith(IccLabel) &&
                 content.size() > IccLabel.size() + 2)
            m_profile.at(static_cast<std::uint8_t>(content[IccLabel.size()])) =
                content.sliced(IccLabel.size() + 2);
        else if (marker == JpegApp + 14 && content.startsWith("Adobe") && content.size() >= 12)
            m_colourTransform = jpegSegment(marker, content.first(12));
    }

    QByteArray segments() const {
        QByteArray all = m_jfif;
        if (const QByteArray exif = onlyOrientation(m_exif); !exif.isEmpty())
            all += jpegSegment(JpegApp + 1, Writer().raw(ExifLabel).raw(exif).take());

        constexpr qsizetype Piece = 65519;
        QByteArray profile;
        for (const ByteView piece : m_profile)
            profile.append(piece);
        profile = onlyColours(profile);
        const auto pieces = static_cast<std::uint8_t>((profile.size() + Piece - 1) / Piece);
        for (std::uint8_t index = 0; index < pieces; ++index)
            all += jpegSegment(JpegApp + 2, Writer()
                                                .raw(IccLabel)
                                                .u8(index + 1)
                                                .u8(pieces)
                                                .raw(profile.mid(index * Piece, Piece))
                                                .take());
        return all + m_colourTransform;
    }

private:
    QByteArray m_jfif;
    ByteView m_exif;
    std::array<ByteView, 256> m_profile;
    QByteArray m_colourTransform;
};

} // namespace

std::optional<QByteArray> cleanJpeg(ByteView picture) {
    JpegNotes notes;
    QByteArray coded;
    bool hasScan = false;
    // Decoders pass over stray bytes between segments, and show what there is of a file that is cut off.
    for (ByteView rest = picture.sliced(2); (rest = rest.sliced(lengthOfScan(rest))).size() >= 2;) {
        Reader reader(rest.sliced(1));
        const std::uint8_t marker = reader.u8();
        const ByteView content = reader.raw(std::max(reader.u16() - 2, 0));
        if (marker == JpegEnd || !reader.ok())
            break;
        rest = reader.rest();
        if (marker >= 0xc0 && marker < JpegApp && marker != 0xc8 && marker != 0xd8)
            coded += jpegSegment(marker, content);
        else
            notes.take(marker, content);
        if (marker == JpegScan) {
            coded.append(rest.first(lengthOfScan(rest)));
            hasScan = true;
        }
    }
    if (!hasScan)
        return std::nullopt;
    return coded.prepend("\xff\xd8" + notes.segments()).append("\xff\xd9");
}

} // namespace sotto::pictures
