#pragma once

#include "common/crypto/provider.h"

namespace sotto::bench {

struct ForgedKey {
    /// Both are PKCS#1 DER.
    QByteArray privateDer;
    QByteArray publicDer;
};

/// Makes thousands of distinct RSA-3072 keys in the time that one takes, by giving one modulus many public
/// exponents. Each key betrays all the others, so they are for tests and benchmarks alone.
class KeyForge {
public:
    explicit KeyForge(const crypto::Provider& crypto);

    ForgedKey next();

private:
    SecretBytes m_mother;
    std::uint32_t m_exponent = 65535;
};

/// A certificate for `key` that names `commonName` and is signed by that key itself.
QByteArray selfSignedCertificate(const ForgedKey& key, const QByteArray& commonName);

} // namespace sotto::bench
