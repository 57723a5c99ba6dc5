#pragma once

#include "client/store/tables/vault.h"

namespace sotto::store {

/// What the system's keychain holds for a profile.
using KeychainSecret = Secret<32, struct KeychainSecretRole>;

/// A second copy of the profile's key, sealed under a secret that only the system's keychain has.
struct KeychainSlot {
    /// Names the keychain's entry. It is random, so a profile can move, and the entry names nobody.
    using Id = FixedBytes<16, struct KeychainSlotRole>;

    Id id;
    QByteArray wrapped;

    static KeychainSlot wrap(const crypto::Provider& crypto, const ProfileKey& key,
                             const KeychainSecret& secret);
    /// Nothing unless this is the slot's secret.
    std::optional<ProfileKey> unwrap(const crypto::Provider& crypto, const KeychainSecret& secret) const;

    /// The slot of the profile in `path`, which need not be unlocked. Nothing if it cannot be read either.
    static std::optional<KeychainSlot> peek(const QString& path);

    // For use inside a transaction.
    static std::optional<KeychainSlot> load(sql::Database& database);
    void save(sql::Database& database) const;
    static void remove(sql::Database& database);
    /// Keeps only its id, by which the keychain's entry can still be erased.
    static void invalidate(sql::Database& database);
};

} // namespace sotto::store
