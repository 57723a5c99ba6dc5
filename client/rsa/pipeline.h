#pragma once

#include "client/rsa/block_cipher.h"
#include "client/rsa/job.h"

namespace sotto::rsa {

/// Gets some consecutive blocks as they went in, and as they came out. An error stops the work.
using BatchSink = std::function<Result<>(ByteView input, ByteView result)>;

inline BatchSink resultsTo(const Sink& sink) {
    return [&sink](ByteView, ByteView result) { return sink(result); };
}

/// Puts the rest of the job's input, but for its last `reserve` bytes, through `cipher` on the job's threads,
/// and gives the results to `sink` in order, on this thread. The blocks are numbered from 1, and there is at
/// least one. Memory does not depend on the size of the input. Gives the index that follows the last block.
Result<std::uint64_t> runPipeline(const Job& job, BlockCipher& cipher, const Labels& labels,
                                  qsizetype reserve, const BatchSink& sink);

} // namespace sotto::rsa
