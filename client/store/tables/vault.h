#pragma once

#include "client/store/tables/profile_key.h"
#include "common/base/encoding.h"
#include "common/crypto/gcm_utils.h"
#include "common/sql/database.h"

namespace sotto::store {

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

    /// Of something that nobody can guess, such as a random id.
    Tag tag(ByteView kind, ByteView value) const { return tagUnder(m_idTagKey, kind, value); }
    /// Of something that could be guessed. A new profile key changes these.
    Tag nameTag(ByteView kind, ByteView value) const { return tagUnder(m_nameTagKey, kind, value); }

    /// Keeps the key of tag(), which is that of nameTag() until the profile's first key has been replaced.
    void replaceKey(const ProfileKey& key);
    ByteView idTagKey() const { return m_idTagKey.view(); }
    void setIdTagKey(ByteView key) { m_idTagKey = Reader(key).secret<TagKey>(); }

private:
    using TagKey = Secret<32, Tag>;

    Tag tagUnder(const TagKey& key, ByteView kind, ByteView value) const;

    const crypto::Provider& m_crypto;
    crypto::GcmUtils m_gcm;
    TagKey m_nameTagKey;
    TagKey m_idTagKey;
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
