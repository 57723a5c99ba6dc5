#pragma once

// The Merkle tree of RFC 9162, section 2.1.

#include "common/crypto/provider.h"

namespace sotto::protocol {

using HashPath = std::vector<crypto::Digest>;

crypto::Digest leafHash(const crypto::Provider& crypto, ByteView leaf);
crypto::Digest nodeHash(const crypto::Provider& crypto, const crypto::Digest& left,
                        const crypto::Digest& right);

/// A tree of at least one leaf, as a verifier knows it.
struct TreeRoot {
    std::uint64_t size = 0;
    crypto::Digest hash;

    bool includes(const crypto::Provider& crypto, std::uint64_t index, const crypto::Digest& leaf,
                  const HashPath& path) const;
    bool extends(const crypto::Provider& crypto, const TreeRoot& earlier, const HashPath& path) const;

    bool operator==(const TreeRoot&) const = default;
};

/// Makes roots and paths from the hashes of a tree's full subtrees.
class TreeProver {
public:
    /// Of the 2^level leaves from index * 2^level on.
    using Subtree = std::function<crypto::Digest(int level, std::uint64_t index)>;

    TreeProver(const crypto::Provider& crypto, Subtree subtree)
        : m_crypto(crypto), m_subtree(std::move(subtree)) {}

    TreeRoot root(std::uint64_t size) const { return {size, hashOf(0, size)}; }
    /// `index` is below `size`.
    HashPath inclusion(std::uint64_t index, std::uint64_t size) const;
    /// `earlier` is from 1 to `size`.
    HashPath consistency(std::uint64_t earlier, std::uint64_t size) const;

private:
    crypto::Digest hashOf(std::uint64_t first, std::uint64_t count) const;

    const crypto::Provider& m_crypto;
    Subtree m_subtree;
};

} // namespace sotto::protocol
