#include "common/protocol/merkle.h"

#include <bit>

namespace sotto::protocol {
namespace {

/// A stretch of leaves that is a node of the tree.
struct Span {
    std::uint64_t first = 0;
    std::uint64_t count = 0;

    std::uint64_t end() const { return first + count; }
};

/// The way from the root down to the largest node that ends with `leaf` or, if `toLeaf`, to that leaf.
struct Descent {
    Descent(std::uint64_t leaf, std::uint64_t size, bool toLeaf) : node{0, size} {
        while (toLeaf ? node.count > 1 : node.end() != leaf + 1) {
            const Span left{node.first, std::bit_floor(node.count - 1)};
            const Span right{left.end(), node.count - left.count};
            siblings.push_back(leaf < right.first ? right : left);
            node = leaf < right.first ? left : right;
        }
        std::ranges::reverse(siblings);
    }

    Span node;
    /// The lowest first.
    std::vector<Span> siblings;
};

} // namespace

crypto::Digest leafHash(const crypto::Provider& crypto, ByteView leaf) {
    return crypto.sha256({ByteView("\0", 1), leaf});
}

crypto::Digest nodeHash(const crypto::Provider& crypto, const crypto::Digest& left,
                        const crypto::Digest& right) {
    return crypto.sha256({"\1", left, right});
}

bool TreeRoot::includes(const crypto::Provider& crypto, std::uint64_t index, const crypto::Digest& leaf,
                        const HashPath& path) const {
    if (index >= size)
        return false;
    const Descent descent(index, size, true);
    if (descent.siblings.size() != path.size())
        return false;
    crypto::Digest reached = leaf;
    for (std::size_t step = 0; step < path.size(); ++step)
        reached = descent.siblings[step].first < index ? nodeHash(crypto, path[step], reached)
                                                       : nodeHash(crypto, reached, path[step]);
    return reached == hash;
}

bool TreeRoot::extends(const crypto::Provider& crypto, const TreeRoot& earlier, const HashPath& path) const {
    if (earlier.size == 0 || earlier.size > size)
        return false;
    const Descent descent(earlier.size - 1, size, false);
    // Where that node is the whole earlier tree, the path leaves it out.
    const std::size_t lead = descent.node.first == 0 ? 0 : 1;
    if (lead + descent.siblings.size() != path.size())
        return false;
    crypto::Digest before = lead == 0 ? earlier.hash : path.front();
    crypto::Digest now = before;
    for (std::size_t step = 0; step < descent.siblings.size(); ++step) {
        const crypto::Digest& sibling = path[lead + step];
        if (descent.siblings[step].first < descent.node.first) {
            before = nodeHash(crypto, sibling, before);
            now = nodeHash(crypto, sibling, now);
        } else {
            now = nodeHash(crypto, now, sibling);
        }
    }
    return before == earlier.hash && now == hash;
}

HashPath TreeProver::inclusion(std::uint64_t index, std::uint64_t size) const {
    HashPath path;
    for (const Span& sibling : Descent(index, size, true).siblings)
        path.push_back(hashOf(sibling.first, sibling.count));
    return path;
}

HashPath TreeProver::consistency(std::uint64_t earlier, std::uint64_t size) const {
    const Descent descent(earlier - 1, size, false);
    HashPath path;
    if (descent.node.first != 0)
        path.push_back(hashOf(descent.node.first, descent.node.count));
    for (const Span& sibling : descent.siblings)
        path.push_back(hashOf(sibling.first, sibling.count));
    return path;
}

crypto::Digest TreeProver::hashOf(std::uint64_t first, std::uint64_t count) const {
    std::optional<crypto::Digest> hash;
    while (count > 0) {
        const int level = std::countr_zero(count);
        count &= count - 1;
        const crypto::Digest full = m_subtree(level, (first + count) >> level);
        hash = hash ? nodeHash(m_crypto, full, *hash) : full;
    }
    return hash.value_or(crypto::Digest());
}

} // namespace sotto::protocol
