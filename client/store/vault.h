#pragma once

#include "common/base/encoding.h"
#include "common/crypto/gcm_utils.h"
#include "common/sql/database.h"

namespace sotto::store {

using ProfileKey = Secret<32, struct ProfileKeyRole>;
/// A keyed hash by which a row is found without storing what it is found by.
using Tag = FixedBytes<16, struct TagRole>;

/// Where a sealed value belongs. Anywhere else it does not open.
struct Cell {
    /// As "table.column".
    ByteView column;
    QByteArray row;
};

/// Seals a profile's values and makes its tags.
class Vault {
public:
    Vault(const crypto::Provider& crypto, const ProfileKey& key);

    QByteArray seal(const Cell& cell, ByteView value);
    /// For use inside a transaction, which fails with Damaged if the value does not open.
    SecretBytes open(const Cell& cell, ByteView sealed);
    std::optional<SecretBytes> tryOpen(const Cell& cell, ByteView sealed);
    /// The Cell::row under which `sealed` opens, if that differs from this one in one bit.
    std::optional<QByteArray> trueRow(const Cell& cell, ByteView sealed);

    Tag tag(ByteView kind, ByteView value) const;

private:
    const crypto::Provider& m_crypto;
    crypto::GcmUtils m_gcm;
    Secret<32, Tag> m_tagKey;
};

/// Fails the open transaction with Damaged unless `sound`.
void requireSound(bool sound);

/// The value of an optional or a Result that a sound profile always yields.
template <typename Maybe>
auto soundValue(Maybe maybe) {
    if (!maybe)
        throw sql::Failure({ErrorCode::Damaged, {}});
    return *std::move(maybe);
}

} // namespace sotto::store
