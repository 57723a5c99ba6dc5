#pragma once

#include "common/protocol/directory_log.h"
#include "common/sql/database.h"

#include <set>

namespace sotto::server {

/// The directory log's tree from a label to its latest entry. Its top twelve levels lie in 65 rows, and each
/// subtree below them is worked out from its leaves, so a path takes three queries.
class PrefixTree {
public:
    PrefixTree(sql::Database& database, const crypto::Provider& crypto)
        : m_database(database), m_crypto(crypto) {}

    void set(const crypto::Digest& label, const crypto::Digest& commitment);
    void erase(const crypto::Digest& label);
    /// Stores what those have changed above the leaves, and returns the root.
    crypto::Digest settle();

    /// The lowest first.
    protocol::HashPath pathOf(const crypto::Digest& label);

private:
    struct Leaf {
        crypto::Digest label;
        crypto::Digest hash;
    };

    std::vector<Leaf> leavesIn(qint64 bucket);
    crypto::Digest hashOf(std::span<const Leaf> leaves, std::size_t depth) const;
    /// The 64 hashes six levels below a node: one of those at depth six, or the root.
    protocol::HashPath branch(qint64 id);
    void save(qint64 id, const protocol::HashPath& hashes);
    /// Returns the hash above `hashes`, and adds the siblings on the way up from `index` to `path`.
    crypto::Digest fold(protocol::HashPath hashes, std::size_t index, protocol::HashPath& path) const;

    sql::Database& m_database;
    const crypto::Provider& m_crypto;
    std::set<qint64> m_changed;
};

} // namespace sotto::server
