#pragma once

#include "common/base/encoding.h"
#include "common/crypto/ed25519.h"
#include "common/crypto/provider.h"

namespace sotto::protocol {

using RecoveryKey = crypto::ed25519::PublicKey;

inline constexpr qsizetype MaxKeyChanges = 48;
/// Of those, how many may replace the identity key.
inline constexpr std::uint32_t MaxGenerations = 16;

/// One step in the history of an account's keys: a new recovery link, or a new identity key.
struct KeyChange {
    /// Empty if that stays.
    QByteArray identityKey;
    RecoveryKey recoveryKey;
    /// The SHA-256 of the identity key as the server keeps it for the link.
    crypto::Digest sealedIdentity;

    // Signatures of statement().
    /// By `recoveryKey`.
    crypto::ed25519::Signature consent;
    /// By the recovery key before it, or zeros.
    crypto::ed25519::Signature endorsement;
    /// In the place of that: by the server's CA, once the old link has had its time to object.
    QByteArray release;
    /// By the identity key that it replaces.
    QByteArray handover;

    /// `before` is the change before it or, for the first, the account's first key.
    QByteArray statement(ByteView before) const;
    bool isEndorsed() const { return endorsement != crypto::ed25519::Signature(); }

    QByteArray encode() const;
    static KeyChange readFrom(Reader& reader);

    bool operator==(const KeyChange&) const = default;
};

inline constexpr ByteView KeyHandoverLabel("Sotto identity handover");

/// Checks every signature but the releases, which are for the server.
bool areSigned(const crypto::Provider& crypto, const QByteArray& firstKey,
               const std::vector<KeyChange>& changes);

} // namespace sotto::protocol
