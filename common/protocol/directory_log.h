#pragma once

// The heads, entries and proofs of docs/developers/protocol/log.md.

#include "common/base/encoding.h"
#include "common/crypto/certificates.h"
#include "common/protocol/ids.h"
#include "common/protocol/merkle.h"

namespace sotto::protocol {

/// In one `log` request.
inline constexpr qsizetype MaxHeadsToCheck = 32;

/// The state of a server's directory log.
struct LogHead {
    /// Rises when the server has lost entries, as by a restore.
    std::uint32_t epoch = 0;
    TreeRoot tree;
    /// How many records the team has, and their teamDigest().
    std::uint32_t teamSize = 0;
    crypto::Digest team;

    QByteArray encode() const;
    /// Appends the signature.
    QByteArray sign(const crypto::CertificateAuthority& authority) const;
    /// With or without a signature, which it does not check.
    static std::optional<LogHead> parse(ByteView encoded);
    static std::optional<LogHead> verify(ByteView authority, ByteView encoded);

    bool operator==(const LogHead&) const = default;
};

/// Of the team's records up to `record`, from that of those before it. None have zeros.
crypto::Digest teamDigest(const crypto::Provider& crypto, const crypto::Digest& before, ByteView record);

struct LogEntry {
    enum class Kind : std::uint8_t { Epoch = 1, Devices, Removal, Team };
    using Salt = FixedBytes<16, struct LogSaltRole>;

    Kind kind = Kind::Epoch;
    QString name;
    AccountId account;
    /// The SHA-256 of the signed device list or team record; for an Epoch, the root that it starts from.
    crypto::Digest subject;
    Salt salt;

    crypto::Digest commitment(const crypto::Provider& crypto) const;
    /// Its places in the prefix tree: by name, and by account.
    std::array<crypto::Digest, 2> labels(const crypto::Provider& crypto) const;
};

/// The bit of `label` that chooses the branch at this depth of the prefix tree.
bool goesRight(const crypto::Digest& label, std::size_t depth);
crypto::Digest prefixLeaf(const crypto::Provider& crypto, const crypto::Digest& label,
                          const crypto::Digest& commitment);
/// Zeros stand for an empty subtree.
crypto::Digest prefixNode(const crypto::Provider& crypto, const crypto::Digest& left,
                          const crypto::Digest& right);
/// A leaf of the log: an entry, and the root of the prefix tree after it.
crypto::Digest logLeaf(const crypto::Provider& crypto, const crypto::Digest& commitment,
                       const crypto::Digest& prefixRoot);

void writePath(Writer& writer, const HashPath& path);
HashPath readPath(Reader& reader);

/// Shows that a device list is the latest entry for its name and for its account.
struct EntryProof {
    /// Signed.
    QByteArray head;
    /// The log's last entry, and the path from its leaf.
    crypto::Digest lastCommitment;
    HashPath inclusion;
    LogEntry::Salt salt;
    /// From each label's leaf to the root of the prefix tree, the lowest first.
    std::array<HashPath, 2> paths;

    QByteArray encode() const;
    static std::optional<EntryProof> parse(ByteView encoded);
    /// `entry` needs no salt.
    bool shows(const crypto::Provider& crypto, const TreeRoot& tree, LogEntry entry) const;
};

} // namespace sotto::protocol
