#pragma once

#include "client/core/search/findable.h"

namespace sotto::core {

/// What the index can tell of a query.
struct IndexProbe {
    std::vector<int> slices;
    WallTime after{};
    WallTime before = WallTime::max();
};

using SegmentTx = store::Transaction<store::MessageStore, store::SearchStore>;

/// Those to which no row can be added any more.
qint64 completeSegments(SegmentTx tx);
void buildSegment(SegmentTx tx, FindableReader& reader, qint64 segment);
/// The rows that may match, ascending. Nothing if the segment has to be read through.
std::optional<std::vector<qint64>> candidatesIn(SegmentTx tx, qint64 segment, const IndexProbe& probe);

} // namespace sotto::core
