#pragma once

#include "common/crypto/provider.h"

namespace sotto::crypto {

/// Where a chunk stands in its stream.
struct ChunkPosition {
    std::uint64_t index = 0;
    bool last = false;
};

/// Seals bulk data, such as a file, in chunks that open in any order, so that a transfer can resume.
///
/// A sealed chunk is `ciphertext | tag`. Its nonce is the index as an 11-byte big-endian number, then 1 for
/// the last chunk or else 0: a chunk that was moved does not open, nor does the end of a stream that was cut
/// short. Nonces repeat from stream to stream, so a key seals one content only, ever.
/// One thread uses an object at a time.
class ChunkCipher {
public:
    /// The plaintext of every chunk but the last, which has at most as much, and is empty only if it is
    /// also the first.
    static constexpr qsizetype ChunkSize = qsizetype{64} * 1024;

    ChunkCipher(const Provider& provider, KeyView key);

    /// `sealed` is TagSize longer than `plaintext`, whose size fits its position.
    void seal(ChunkPosition position, ByteView plaintext, MutableBytes sealed);

    /// The plaintext, at the start of `buffer`; nothing unless `sealed` was sealed for this position.
    std::optional<ByteView> open(ChunkPosition position, ByteView sealed,
                                 std::span<std::uint8_t, ChunkSize> buffer);

private:
    std::unique_ptr<Gcm> m_gcm;
};

} // namespace sotto::crypto
