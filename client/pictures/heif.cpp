// HEIC and AVIF: boxes that describe items, whose bytes stand elsewhere in the file.

#include "client/pictures/stencil.h"
#include "common/base/encoding.h"

#include <QSet>

namespace sotto::pictures {
namespace {

constexpr ByteView PictureItems("hvc1 av01 avc1 vvc1 grid iovl iden tmap");
constexpr ByteView PropertiesKept(
    "hvcC av1C avcC vvcC ispe pixi colr irot imir clap pasp auxC clli mdcv amve a1op a1lx lsel rloc");

struct Box {
    ByteView header;
    ByteView content;

    ByteView name() const { return header.sliced(4, 4); }
};

quint64 numberOfSize(Reader& reader, int size) {
    quint64 value = 0;
    for (int index = 0; index < size; ++index)
        value = (value << 8) | reader.u8();
    return value;
}

class HeifCleaner {
public:
    explicit HeifCleaner(ByteView picture) : m_picture(picture), m_stencil(picture) {}

    std::optional<QByteArray> run() {
        forEachBox(m_picture, [this](const Box& box) {
            if (box.name() == "ftyp")
                keepWhole(box);
            else if (box.name() == "meta")
                cleanDescription(box);
            else if (box.name() == "mdat")
                m_stencil.keep(box.header);
            else if (box.name() == "moov")
                m_stencil.fail();
            else
                blank(box);
        });
        keepItems();
        return m_pictureItems.isEmpty() ? std::nullopt : m_stencil.take();
    }

private:
    template <typename Visit>
    void forEachBox(ByteView rest, const Visit& visit) {
        while (rest.size() >= 8 && m_stencil.isSound()) {
            Reader reader(rest);
            quint64 size = reader.u32();
            reader.raw(4);
            if (size <= 1)
                size = size == 0 ? rest.size() : reader.u64();
            const qsizetype headerSize = rest.size() - reader.remaining();
            const auto whole = rangeOf(rest, 0, size);
            if (!reader.ok() || !whole || whole->size() < headerSize) {
                m_stencil.fail();
                return;
            }
            visit(Box{whole->first(headerSize), whole->sliced(headerSize)});
            rest = rest.sliced(whole->size());
        }
    }

    void keepWhole(const Box& box) {
        m_stencil.keep(box.header);
        m_stencil.keep(box.content);
    }

    /// Keeps the header and the first `size` bytes, and gives what follows them.
    ByteView keepStart(const Box& box, qsizetype size) {
        m_stencil.keep(box.header);
        m_stencil.keep(rangeOf(box.content, 0, size));
        return box.content.sliced(std::min(size, box.content.size()));
    }

    void blank(const Box& box) {
        m_stencil.keep(box.header);
        m_stencil.put(box.name(), "free");
    }

    void cleanDescription(const Box& description) {
        forEachBox(keepStart(description, 4), [this](const Box& box) {
            if (box.name() == "iloc")
                m_locations = box.content;
            if (isAmong(box.name(), "iloc pitm iref grpl dinf")) {
                keepWhole(box);
            } else if (box.name() == "hdlr") {
                keepStart(box, 12);
            } else if (box.name() == "idat") {
                m_innerData = keepStart(box, 0);
            } else if (box.name() == "iinf") {
                forEachBox(keepStart(box, box.content.startsWith('\0') ? 6 : 8),
                           [this](const Box& item) { cleanItem(item); });
            } else if (box.name() == "iprp") {
                forEachBox(keepStart(box, 0), [this](const Box& part) { cleanProperties(part); });
            } else {
                blank(box);
            }
        });
    }

    /// An item loses its name. One that is no picture, such as Exif or XMP, gets a type that no reader knows.
    void cleanItem(const Box& item) {
        Reader reader(item.content);
        const quint32 version = reader.u32() >> 24;
        const quint32 id = version == 2 ? reader.u16() : reader.u32();
        reader.u16();
        const ByteView type = reader.raw(4);
        if (!reader.ok() || item.name() != "infe" || version < 2 || isAmong(type, "jpeg j2k1 unci")) {
            m_stencil.fail();
            return;
        }
        keepStart(item, item.content.size() - reader.remaining());
        if (isAmong(type, PictureItems))
            m_pictureItems.insert(id);
        else
            m_stencil.put(type, "skip");
    }

    void cleanProperties(const Box& part) {
        if (part.name() == "ipma") {
            keepWhole(part);
        } else if (part.name() != "ipco") {
            blank(part);
        } else {
            forEachBox(keepStart(part, 0), [this](const Box& property) {
                if (property.name() == "colr" && !property.content.startsWith("nclx")) {
                    const ByteView profile = keepStart(property, 4);
                    QByteArray plain = onlyColours(profile);
                    // Readers expect it to fill its box, whose rest is zeros.
                    if (!plain.isEmpty())
                        plain.replace(0, 4, Writer().count(profile.size()).take());
                    m_stencil.put(profile, plain);
                } else if (isAmong(property.name(), PropertiesKept)) {
                    keepWhole(property);
                } else {
                    blank(property);
                }
            });
        }
    }

    void keepItems() {
        Reader reader(m_locations);
        const quint32 version = reader.u32() >> 24;
        const int sizes = reader.u16();
        const int offsetSize = sizes >> 12;
        const int lengthSize = (sizes >> 8) & 15;
        const int idSize = version < 2 ? 2 : 4;
        for (quint64 items = numberOfSize(reader, idSize); items > 0 && reader.ok() && lengthSize > 0;
             --items) {
            const bool isWanted = m_pictureItems.contains(static_cast<quint32>(numberOfSize(reader, idSize)));
            const int method = version > 0 ? reader.u16() & 15 : 0;
            const bool isElsewhere = reader.u16() != 0 || method > 1;
            const quint64 base = numberOfSize(reader, (sizes >> 4) & 15);
            for (int extents = reader.u16(); extents > 0 && reader.ok(); --extents) {
                numberOfSize(reader, version > 0 ? sizes & 15 : 0);
                const quint64 offset = base + numberOfSize(reader, offsetSize);
                const quint64 length = numberOfSize(reader, lengthSize);
                // A length of zero would stand for all the rest.
                if (isWanted)
                    m_stencil.keep(isElsewhere || length == 0
                                       ? std::nullopt
                                       : rangeOf(method == 0 ? m_picture : m_innerData, offset, length));
            }
        }
        if (!reader.ok() || lengthSize == 0)
            m_stencil.fail();
    }

    ByteView m_picture;
    Stencil m_stencil;
    ByteView m_locations;
    ByteView m_innerData;
    QSet<quint32> m_pictureItems;
};

} // namespace

std::optional<QByteArray> cleanHeif(ByteView picture) {
    return HeifCleaner(picture).run();
}

} // namespace sotto::pictures
