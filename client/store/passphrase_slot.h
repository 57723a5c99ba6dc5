#pragma once

#include "client/store/vault.h"

namespace sotto::store {

/// `key`, sealed under Argon2id of the passphrase, together with the salt and cost that open it again.
Result<QByteArray> wrapProfileKey(const crypto::Provider& crypto, const ProfileKey& key,
                                  const SecretBytes& passphrase);

/// Fails with WrongPassphrase or Damaged.
Result<ProfileKey> unwrapProfileKey(const crypto::Provider& crypto, ByteView slot,
                                    const SecretBytes& passphrase);

} // namespace sotto::store
