#pragma once

// The passphrase's slot is stored twice, each time with a checksum, which tells damage from a wrong
// passphrase. Release 0.1 stored it once and without.

#include "client/store/mending/findings.h"

namespace sotto::store {

struct Unlocked {
    ProfileKey key;
    /// The slot that gave it, as it should be stored.
    QByteArray slot;
};

/// Runs Argon2. Fails with WrongPassphrase, KeySlotDamaged, Damaged or a storage error.
Result<Unlocked> unlockKeySlot(const crypto::Provider& crypto, sql::Database& database,
                               const SecretBytes& passphrase);
/// Runs Argon2.
Result<QByteArray> makeKeySlot(const crypto::Provider& crypto, const ProfileKey& key,
                               const SecretBytes& passphrase);

// For use inside a transaction.

/// Replaces both copies.
void saveKeySlot(sql::Database& database, ByteView slot);
/// Makes both copies what a sound one is, or else `proven`, which may be empty.
void mendKeySlot(const crypto::Provider& crypto, sql::Database& database, const QByteArray& proven,
                 Findings& findings);

} // namespace sotto::store
