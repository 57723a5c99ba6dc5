#include "server/storage/prefix_tree.h"

namespace sotto::server {
namespace {

using protocol::HashPath;

constexpr qint64 BranchWidth = 64;
constexpr qint64 RootBranch = BranchWidth;
constexpr std::size_t BucketDepth = 12;

qint64 bucketOf(const crypto::Digest& label) {
    return Reader(label).u16() >> (16 - BucketDepth);
}

/// How many of these, which are in order, go left at `depth`.
std::size_t leftOf(auto leaves, std::size_t depth) {
    return std::ranges::count_if(
        leaves, [depth](const auto& leaf) { return !protocol::goesRight(leaf.label, depth); });
}

} // namespace

void PrefixTree::set(const crypto::Digest& label, const crypto::Digest& commitment) {
    m_database.execute("INSERT INTO log_labels (bucket, label, leaf) VALUES (?, ?, ?) ON CONFLICT (bucket, "
                       "label) DO UPDATE SET leaf = excluded.leaf",
                       bucketOf(label), label, protocol::prefixLeaf(m_crypto, label, commitment));
    m_changed.insert(bucketOf(label));
}

void PrefixTree::erase(const crypto::Digest& label) {
    m_database.execute("DELETE FROM log_labels WHERE bucket = ? AND label = ?", bucketOf(label), label);
    m_changed.insert(bucketOf(label));
}

crypto::Digest PrefixTree::settle() {
    HashPath top = branch(RootBranch);
    HashPath unused;
    for (auto bucket = m_changed.begin(); bucket != m_changed.end();) {
        const qint64 id = *bucket / BranchWidth;
        HashPath hashes = branch(id);
        for (; bucket != m_changed.end() && *bucket / BranchWidth == id; ++bucket)
            hashes[*bucket % BranchWidth] = hashOf(leavesIn(*bucket), BucketDepth);
        save(id, hashes);
        top[id] = fold(hashes, 0, unused);
    }
    if (!std::exchange(m_changed, {}).empty())
        save(RootBranch, top);
    return fold(top, 0, unused);
}

HashPath PrefixTree::pathOf(const crypto::Digest& label) {
    const qint64 bucket = bucketOf(label);
    const std::vector<Leaf> all = leavesIn(bucket);
    HashPath path;
    std::span<const Leaf> leaves = all;
    for (std::size_t depth = BucketDepth; leaves.size() > 1; ++depth) {
        const auto left = leaves.first(leftOf(leaves, depth));
        const auto right = leaves.subspan(left.size());
        const bool isRight = protocol::goesRight(label, depth);
        path.insert(path.begin(), hashOf(isRight ? left : right, depth + 1));
        leaves = isRight ? right : left;
    }
    fold(branch(bucket / BranchWidth), bucket % BranchWidth, path);
    fold(branch(RootBranch), bucket / BranchWidth, path);
    return path;
}

std::vector<PrefixTree::Leaf> PrefixTree::leavesIn(qint64 bucket) {
    std::vector<Leaf> leaves;
    for (auto rows =
             m_database.query("SELECT label, leaf FROM log_labels WHERE bucket = ? ORDER BY label", bucket);
         rows.next();)
        leaves.push_back({rows.fixed<crypto::Digest>(0), rows.fixed<crypto::Digest>(1)});
    return leaves;
}

crypto::Digest PrefixTree::hashOf(std::span<const Leaf> leaves, std::size_t depth) const {
    if (leaves.size() <= 1)
        return leaves.empty() ? crypto::Digest() : leaves.front().hash;
    const std::size_t left = leftOf(leaves, depth);
    return protocol::prefixNode(m_crypto, hashOf(leaves.first(left), depth + 1),
                                hashOf(leaves.subspan(left), depth + 1));
}

HashPath PrefixTree::branch(qint64 id) {
    auto rows = m_database.query("SELECT hashes FROM log_branches WHERE id = ?", id);
    if (!rows.next())
        return HashPath(BranchWidth);
    const QByteArray stored = rows.blob(0);
    Reader reader(stored);
    HashPath hashes = protocol::readPath(reader);
    if (std::ssize(hashes) != BranchWidth)
        throw sql::Failure({ErrorCode::Damaged, {}});
    return hashes;
}

void PrefixTree::save(qint64 id, const HashPath& hashes) {
    Writer writer;
    protocol::writePath(writer, hashes);
    m_database.execute("INSERT INTO log_branches (id, hashes) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET "
                       "hashes = excluded.hashes",
                       id, writer.take());
}

crypto::Digest PrefixTree::fold(HashPath hashes, std::size_t index, HashPath& path) const {
    for (std::size_t count = hashes.size(); count > 1; count /= 2, index /= 2) {
        path.push_back(hashes[index ^ 1U]);
        for (std::size_t node = 0; node < count / 2; ++node)
            hashes[node] = protocol::prefixNode(m_crypto, hashes[2 * node], hashes[2 * node + 1]);
    }
    return hashes.front();
}

} // namespace sotto::server
