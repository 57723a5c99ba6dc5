#pragma once

#include "client/store/tables/vault.h"
#include "common/crypto/argon2id.h"

namespace sotto::store {

/// The cost, the salt and the sealed key.
inline constexpr qsizetype WrappedKeySize = 12 + 16 + ProfileKey::Size + crypto::GcmUtils::Overhead;

/// `key`, sealed under Argon2id of the passphrase, together with the salt and cost that open it again.
Result<QByteArray> wrapProfileKey(const crypto::Provider& crypto, const ProfileKey& key,
                                  const SecretBytes& passphrase, const crypto::Argon2Cost& cost = {});

/// Fails with WrongPassphrase or Damaged.
Result<ProfileKey> unwrapProfileKey(const crypto::Provider& crypto, ByteView slot,
                                    const SecretBytes& passphrase);

/// For a slot that no checksum vouches for. It takes the default cost, which every such slot was made with,
/// and corrects one flipped bit in the sealed key. Fails with WrongPassphrase or KeySlotDamaged.
Result<ProfileKey> unwrapAndCorrect(const crypto::Provider& crypto, QByteArray& slot,
                                    const SecretBytes& passphrase);

} // namespace sotto::store
