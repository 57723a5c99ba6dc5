#include "client/pictures/formats.h"
#include "common/base/encoding.h"

#include <map>

namespace sotto::pictures {
namespace {

constexpr qsizetype IccHeaderSize = 128;
constexpr qsizetype MostIccTags = 200;
constexpr ByteView
    ColourTags("rXYZ gXYZ bXYZ rTRC gTRC bTRC kTRC wtpt bkpt chad chrm lumi gamt cicp A2B0 A2B1 A2B2 "
               "B2A0 B2A1 B2A2 D2B0 D2B1 D2B2 D2B3 B2D0 B2D1 B2D2 B2D3");

/// A profile must have a description and a copyright. This gives their type with no text in it.
QByteArray blankText(ByteView tag) {
    if (tag.startsWith("mluc"))
        return Writer().raw("mluc").u32(0).u32(1).u32(12).raw("enUS").u32(0).u32(28).take();
    if (tag.startsWith("desc"))
        return Writer().raw("desc").u32(0).u32(1).raw(QByteArray(79, '\0')).take();
    return Writer().raw("text").u32(0).u8(0).take();
}

/// The version, the class, both colour spaces, the signature, the intent and the illuminant.
QByteArray plainIccHeader(ByteView header) {
    QByteArray plain(IccHeaderSize, '\0');
    for (const auto& [offset, size] : {std::pair(8, 16), std::pair(36, 4), std::pair(64, 16)})
        plain.replace(offset, size, header.sliced(offset, size));
    return plain.replace(24, 6, Writer().u16(2000).u16(1).u16(1).take());
}

} // namespace

QByteArray onlyColours(ByteView profile) {
    Reader reader(profile);
    const ByteView header = reader.raw(IccHeaderSize);
    std::vector<std::pair<ByteView, ByteView>> tags;
    for (qsizetype left = reader.count(MostIccTags); left > 0; --left) {
        const ByteView name = reader.raw(4);
        const quint64 offset = reader.u32();
        const auto content = rangeOf(profile, offset, reader.u32());
        if (content && (isAmong(name, ColourTags) || isAmong(name, "desc cprt")))
            tags.emplace_back(name, *content);
    }
    if (!reader.ok() || header.sliced(36, 4) != "acsp")
        return {};

    Writer table;
    table.count(tags.size());
    const qsizetype start = IccHeaderSize + 4 + (12 * std::ssize(tags));
    QByteArray contents;
    // Tags often share one curve.
    std::map<const char*, std::pair<qsizetype, qsizetype>> places;
    for (const auto& [name, content] : tags) {
        if (!places.contains(content.data())) {
            const QByteArray kept =
                isAmong(name, ColourTags) ? content.toByteArray() : blankText(content).left(content.size());
            contents.append(-contents.size() & 3, '\0');
            places[content.data()] = {start + contents.size(), kept.size()};
            contents += kept;
        }
        if (start + contents.size() > profile.size())
            return {};
        table.raw(name).count(places[content.data()].first).count(places[content.data()].second);
    }
    contents.append(std::min(-contents.size() & 3, profile.size() - start - contents.size()), '\0');
    QByteArray plain = plainIccHeader(header) + table.take() + contents;
    return plain.replace(0, 4, Writer().count(plain.size()).take());
}

} // namespace sotto::pictures
