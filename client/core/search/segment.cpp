#include "client/core/search/segment.h"

#include "client/core/search/signature.h"

#include <bit>

namespace sotto::core {
namespace {

constexpr qint64 SegmentRows = store::SearchStore::RowsInSegment;
constexpr qsizetype FullSliceSize = SegmentRows / 8;
constexpr qsizetype SlicesInBlock = signature::Slices / (store::SearchStore::BlocksInSegment - 1);

void setBitAt(MutableBytes bits, qsizetype index) {
    bits[index / 8] |= 1U << (index % 8);
}

void forEachBit(ByteView bits, auto visit) {
    for (qsizetype at = 0; at < bits.size(); ++at) {
        for (unsigned left = static_cast<std::uint8_t>(bits[at]); left != 0; left &= left - 1)
            visit((at * 8) + std::countr_zero(left));
    }
}

} // namespace

qint64 completeSegments(SegmentTx tx) {
    return (tx.messages().lastRow() + 1) / SegmentRows;
}

// Block 0 is `earliest u64 | latest u64 | a bit for each row id`. A slice has a bit for each row that was
// there, so the size of a block tells no more than the table of messages does.

void buildSegment(SegmentTx tx, FindableReader& reader, qint64 segment) {
    const qint64 first = segment * SegmentRows;
    SecretBytes slices(signature::Slices * FullSliceSize);
    std::ranges::fill(slices.writable(), 0);
    std::array<std::uint8_t, FullSliceSize> present{};
    std::pair times(WallTime::max(), WallTime::zero());
    qsizetype count = 0;
    tx.messages().scan({.ascending = true, .row = first - 1}, [&](const store::MessageGlimpse& message) {
        if (message.row >= first + SegmentRows)
            return false;
        setBitAt(present, message.row - first);
        const auto mark = [bits = slices.writable(), index = count++](int slice) {
            setBitAt(bits, (slice * SegmentRows) + index);
        };
        if (const auto findable = reader.read(tx, message)) {
            signature::ofText(findable->text, mark);
            signature::ofAuthor(findable->author, mark);
            if (findable->hasFile)
                mark(signature::FileSlice);
            if (findable->mayHaveLink)
                mark(signature::LinkSlice);
            times = {std::min(times.first, findable->time), std::max(times.second, findable->time)};
        }
        return true;
    });

    store::SearchStore index = tx.search();
    index.save(segment, 0, Writer().u64(times.first.count()).u64(times.second.count()).raw(present).take());
    for (qsizetype block = 0; block < signature::Slices / SlicesInBlock; ++block) {
        SecretWriter writer(SlicesInBlock * FullSliceSize);
        for (qsizetype slice = block * SlicesInBlock; slice < (block + 1) * SlicesInBlock; ++slice)
            writer.raw(slices.view().sliced(slice * FullSliceSize, (count + 7) / 8));
        index.save(segment, block + 1, writer.take().view());
    }
}

std::optional<std::vector<qint64>> candidatesIn(SegmentTx tx, qint64 segment, const IndexProbe& probe) {
    store::SearchStore index = tx.search();
    std::array<std::uint8_t, FullSliceSize> chosen{};
    chosen.fill(0xff);
    for (const int slice : probe.slices) {
        const auto block = index.block(segment, 1 + (slice / SlicesInBlock));
        if (!block)
            return std::nullopt;
        const qsizetype size = std::min(block->size() / SlicesInBlock, FullSliceSize);
        std::ranges::transform(block->view().sliced(slice % SlicesInBlock * size, size), chosen,
                               chosen.begin(), std::bit_and());
        if (std::all_of(chosen.begin(), chosen.begin() + size, std::logical_not()))
            return std::vector<qint64>();
    }

    const auto head = index.block(segment, 0);
    if (!head)
        return std::nullopt;
    Reader reader(head->view());
    const WallTime earliest(reader.u64());
    const WallTime latest(reader.u64());
    std::vector<qint64> rows;
    if (earliest >= probe.before || latest < probe.after)
        return rows;
    if (probe.slices.empty())
        return std::nullopt;
    forEachBit(reader.raw(FullSliceSize), [&, place = 0](qsizetype offset) mutable {
        if (((chosen[place / 8] >> (place % 8)) & 1U) != 0)
            rows.push_back((segment * SegmentRows) + offset);
        ++place;
    });
    return rows;
}

} // namespace sotto::core
