#pragma once

#include "common/crypto/certificates.h"
#include "common/crypto/provider.h"

namespace sotto::protocol {

inline constexpr qsizetype MaxAuthorityChanges = 64;

/// A CA's word that another takes its place.
struct AuthorityChange {
    /// Its certificate.
    QByteArray previous;
    /// The SHA-256 of the new certificate.
    crypto::Digest next;

    static QByteArray sign(const crypto::CertificateAuthority& previous, const crypto::Digest& next);
    static std::optional<AuthorityChange> verify(ByteView encoded);
};

/// Whether `changes`, the oldest first, lead from the CA with the hash `from` to the one with the hash `to`.
bool leadsTo(const crypto::Provider& crypto, const QByteArrayList& changes, crypto::Digest from,
             const crypto::Digest& to);

} // namespace sotto::protocol
