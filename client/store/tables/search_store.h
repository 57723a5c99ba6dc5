#pragma once

#include "client/store/tables/table.h"

namespace sotto::store {

/// The index for searching: the same number of sealed blocks for each segment of the messages' row ids. A
/// segment is stored whole, and goes whole in the transaction that takes a word out of one of its rows. It
/// can always be made again.
class SearchStore : public Table {
public:
    /// With one bit for each in eight slices, a block fills a page.
    static constexpr qint64 RowsInSegment = 3968;
    /// The first says which rows the segment has.
    static constexpr qint64 BlocksInSegment = 129;

    using Table::Table;

    bool has(qint64 segment);
    /// Nothing if it is missing or damaged.
    std::optional<SecretBytes> block(qint64 segment, qint64 number);
    void save(qint64 segment, qint64 number, ByteView content);

    void remove(qint64 segment);
    void removeWithRow(qint64 row) { remove(row / RowsInSegment); }
    void clear();
};

} // namespace sotto::store
