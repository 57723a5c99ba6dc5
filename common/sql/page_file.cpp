#include "common/sql/page_file.h"

#include "common/base/encoding.h"

#include <set>

namespace sotto::sql {
namespace {

/// SQLite's default, which Database never changes.
constexpr qsizetype PageSize = 4096;
constexpr qsizetype FileHeaderSize = 100;
constexpr qsizetype LeafHeaderSize = 8;
constexpr qsizetype InteriorHeaderSize = 12;
constexpr qsizetype LogHeaderSize = 32;
constexpr qsizetype FrameHeaderSize = 24;
/// Far above any row, so that a wrong size cannot ask for all memory.
constexpr qint64 LargestRecord = qint64{16} << 20;

qint64 readVarint(Reader& reader) {
    std::uint64_t value = 0;
    for (int index = 0; index < 8; ++index) {
        const std::uint8_t byte = reader.u8();
        value = value << 7 | (byte & 0x7fU);
        if (byte < 0x80)
            return static_cast<qint64>(value);
    }
    return static_cast<qint64>(value << 8 | reader.u8());
}

qint64 signedInteger(ByteView bigEndian) {
    std::uint64_t value = !bigEndian.isEmpty() && (bigEndian[0] & 0x80) != 0 ? ~std::uint64_t{0} : 0;
    for (const char byte : bigEndian)
        value = value << 8 | static_cast<std::uint8_t>(byte);
    return static_cast<qint64>(value);
}

/// Nothing for a type that is reserved, or a floating-point number, which no table holds.
std::optional<QVariant> readValue(qint64 serialType, Reader& body) {
    constexpr std::array IntegerSizes{1, 2, 3, 4, 6, 8};
    if (serialType == 0)
        return QVariant();
    if (serialType >= 1 && serialType <= 6)
        return signedInteger(body.raw(IntegerSizes[serialType - 1]));
    if (serialType == 8 || serialType == 9)
        return serialType - 8;
    if (serialType < 12)
        return std::nullopt;
    const ByteView bytes = body.raw((serialType - 12) / 2);
    // Qt would bind a null string or array as NULL.
    if (serialType % 2 == 1)
        return bytes.isEmpty() ? u""_s : QString::fromUtf8(bytes);
    return bytes.isEmpty() ? ""_ba : bytes.toByteArray();
}

QVariantList valuesOf(ByteView record) {
    Reader header(record);
    const qint64 headerSize = readVarint(header);
    if (headerSize < 2 || headerSize > record.size())
        return {};
    Reader body(record.sliced(headerSize));
    QVariantList values;
    while (header.remaining() > record.size() - headerSize) {
        const auto value = readValue(readVarint(header), body);
        if (!value)
            return {};
        values.append(*value);
    }
    return body.finished() ? values : QVariantList();
}

/// How much of a record lies in its cell. The rest is on a chain of overflow pages.
qint64 localSize(qint64 size, TreeKind kind) {
    const qint64 most = kind == TreeKind::Table ? PageSize - 35 : (PageSize - 12) * 64 / 255 - 23;
    const qint64 least = (PageSize - 12) * 32 / 255 - 23;
    if (size <= most)
        return size;
    const qint64 fitting = least + (size - least) % (PageSize - 4);
    return fitting <= most ? fitting : least;
}

ByteView treeHeaderOf(ByteView page, PageNumber number) {
    return page.sliced(number == 1 ? FileHeaderSize : 0);
}

/// Each from its start to the end of the page.
std::vector<ByteView> cellsOf(ByteView page, PageNumber number, qsizetype headerSize) {
    const ByteView header = treeHeaderOf(page, number);
    Reader pointers(header.sliced(headerSize));
    std::set<qsizetype> seen;
    std::vector<ByteView> cells;
    for (int left = Reader(header.sliced(3)).u16(); left > 0 && pointers.remaining() > 0; --left) {
        const qsizetype offset = pointers.u16();
        const bool isValid = offset > headerSize && offset < PageSize && seen.insert(offset).second;
        cells.push_back(isValid ? page.sliced(offset) : ByteView());
    }
    return cells;
}

/// The running checksum of a write-ahead log.
struct LogChecksum {
    bool bigEndian = false;
    std::uint32_t first = 0;
    std::uint32_t second = 0;

    void add(ByteView bytes) {
        const auto word = [&](qsizetype at) {
            return bigEndian ? qFromBigEndian<std::uint32_t>(bytes.data() + at)
                             : qFromLittleEndian<std::uint32_t>(bytes.data() + at);
        };
        for (qsizetype at = 0; at < bytes.size(); at += 8) {
            first += word(at) + second;
            second += word(at + 4) + first;
        }
    }

    bool is(ByteView stored) const { return stored == Writer().u32(first).u32(second).take(); }
};

} // namespace

PageFile::PageFile(const QString& path) : m_file(path), m_log(path + "-wal"_L1) {
    if (m_file.open(QIODevice::ReadOnly | QIODevice::Unbuffered))
        m_pageCount = static_cast<PageNumber>((m_file.size() + PageSize - 1) / PageSize);
    if (m_log.open(QIODevice::ReadOnly | QIODevice::Unbuffered))
        indexLog();
}

bool PageFile::hasSoundHeader(const QString& path) {
    QFile file(path);
    const QByteArray header = file.open(QIODevice::ReadOnly) ? file.read(FileHeaderSize) : QByteArray();
    if (header.size() < FileHeaderSize)
        return false;
    const auto number = [&](qsizetype at) { return Reader(ByteView(header).sliced(at)).u32(); };
    const bool isWritable = header[18] == header[19] && (header[18] == 1 || header[18] == 2);
    // No reserved bytes, a known schema format, no automatic vacuum, and UTF-8.
    return header.startsWith("SQLite format 3") && isWritable && header[20] == 0 && number(44) <= 4 &&
           number(52) == 0 && number(56) <= 1;
}

void PageFile::indexLog() {
    const QByteArray start = m_log.read(LogHeaderSize);
    if (start.size() < LogHeaderSize)
        return;
    const ByteView header(start);
    LogChecksum checksum{(header[3] & 1) != 0};
    checksum.add(header.first(24));
    QHash<PageNumber, qint64> uncommitted;
    for (QByteArray read;
         (read = m_log.read(FrameHeaderSize + PageSize)).size() == FrameHeaderSize + PageSize;) {
        const ByteView frame(read);
        checksum.add(frame.first(8));
        checksum.add(frame.sliced(FrameHeaderSize));
        if (frame.sliced(8, 8) != header.sliced(16, 8) || !checksum.is(frame.sliced(16, 8)))
            return;
        Reader reader(frame);
        uncommitted.insert(reader.u32(), m_log.pos() - PageSize);
        if (const PageNumber sizeAtCommit = reader.u32(); sizeAtCommit != 0) {
            m_logged.insert(std::exchange(uncommitted, {}));
            m_pageCount = sizeAtCommit;
        }
    }
}

QByteArray PageFile::page(PageNumber number) {
    const auto logged = m_logged.constFind(number);
    QFile& file = logged != m_logged.cend() ? m_log : m_file;
    const qint64 offset = logged != m_logged.cend() ? *logged : (qint64{number} - 1) * PageSize;
    QByteArray bytes;
    // A failing disk often yields a sector at the second attempt.
    for (int attempt = 0; attempt < 2 && bytes.isEmpty() && number >= 1 && number <= m_pageCount; ++attempt)
        bytes = file.seek(offset) ? file.read(PageSize) : QByteArray();
    return bytes.leftJustified(PageSize, '\0');
}

qint64 PageFile::version() {
    return Reader(page(1).sliced(60)).u32();
}

Record PageFile::record(ByteView cell, TreeKind kind) {
    Reader reader(cell);
    const qint64 size = readVarint(reader);
    Record record{kind == TreeKind::Table ? readVarint(reader) : 0, {}, {}};
    if (size <= 0 || size > LargestRecord)
        return record;
    record.bytes = reader.raw(localSize(size, kind)).toByteArray();
    for (PageNumber next = record.bytes.size() < size ? reader.u32() : 0;
         next != 0 && record.bytes.size() < size;) {
        const QByteArray overflow = page(next);
        next = Reader(overflow).u32();
        record.bytes += overflow.sliced(sizeof next);
    }
    if (reader.ok()) {
        record.bytes = record.bytes.leftJustified(size, '\0', true);
        record.values = valuesOf(record.bytes);
    }
    return record;
}

TreePage PageFile::asLeaf(PageNumber number, TreeKind kind) {
    const QByteArray bytes = page(number);
    TreePage leaf;
    for (const ByteView cell : cellsOf(bytes, number, LeafHeaderSize)) {
        // The bytes of another kind of page can claim many large records.
        Record& added = leaf.records.emplace_back(record(cell, kind));
        if (added.values.isEmpty())
            added.bytes = added.bytes.left(PageSize);
    }
    return leaf;
}

std::optional<TreePage> PageFile::leaf(PageNumber number, TreeKind kind) {
    const QByteArray bytes = page(number);
    if (treeHeaderOf(bytes, number)[0] != (kind == TreeKind::Table ? 13 : 10))
        return std::nullopt;
    return asLeaf(number, kind);
}

std::optional<TreePage> PageFile::interior(PageNumber number, TreeKind kind) {
    const QByteArray bytes = page(number);
    const ByteView header = treeHeaderOf(bytes, number);
    if (header[0] != (kind == TreeKind::Table ? 5 : 2))
        return std::nullopt;
    TreePage interior;
    for (const ByteView cell : cellsOf(bytes, number, InteriorHeaderSize)) {
        Reader reader(cell);
        interior.children.push_back(reader.u32());
        if (kind == TreeKind::Index)
            interior.records.push_back(record(reader.rest(), kind));
    }
    interior.children.push_back(Reader(header.sliced(LeafHeaderSize)).u32());
    return interior;
}

} // namespace sotto::sql
