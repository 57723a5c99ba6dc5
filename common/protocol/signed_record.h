#pragma once

#include "common/base/encoding.h"
#include "common/crypto/provider.h"
#include "common/protocol/limits.h"

namespace sotto::protocol {

/// A body and an RSA-PSS signature over it and a label, which differs for each kind of record.
/// Both are views into the encoded record.
struct SignedRecord {
    ByteView body;
    ByteView signature;

    static QByteArray sign(const crypto::RsaPrivateKey& key, ByteView label, ByteView body);
    /// For a body that the verifier builds for itself.
    static QByteArray signatureOf(const crypto::RsaPrivateKey& key, ByteView label, ByteView body);
    /// Checks the shape alone.
    static std::optional<SignedRecord> split(ByteView encoded, qsizetype maxSize = MaxRecordSize);

    /// Fails with BadKey unless `publicKey` is an RSA key of RsaBits, or with BadSignature.
    Result<> verify(const crypto::Provider& crypto, ByteView publicKey, ByteView label) const;
};

/// Fails with BadKey unless `der` is an RSA public key of RsaBits.
Result<std::unique_ptr<crypto::RsaPublicKey>> loadPublicKey(const crypto::Provider& crypto, ByteView der);

} // namespace sotto::protocol
