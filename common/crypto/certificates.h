#pragma once

#include "common/base/result.h"
#include "common/base/secret.h"

#include <memory>

namespace sotto::crypto {

/// An X.509 certificate and its ECDSA P-256 key (an RFC 5915 ECPrivateKey), both as DER.
struct Credential {
    QByteArray certificate;
    SecretBytes privateKey;
};

/// A server's private CA. All that it issues is valid from 2000 to 9999, so that no clock locks anyone out.
/// Always OpenSSL. Safe from several threads.
class CertificateAuthority {
public:
    static CertificateAuthority create();
    /// Takes what certificate() and privateKey() gave. Fails with Damaged unless they are a CA and its key.
    static Result<CertificateAuthority> load(ByteView certificate, ByteView privateKey);

    QByteArray certificate() const;
    SecretBytes privateKey() const;

    /// A new key, certified for serverAuth alone under `dnsName`, an ASCII host name.
    Credential issueServer(const QString& dnsName) const;

    /// Certifies a device's PKCS#1 RSAPublicKey for clientAuth alone. The subject names nobody.
    /// Fails with BadKey where Provider::rsaPublicKey() does.
    Result<QByteArray> issueClient(ByteView rsaPublicKey) const;

    /// An ECDSA signature, in DER. `statement` starts with a label, which no certificate does.
    QByteArray sign(ByteView statement) const;

private:
    struct Signer;

    explicit CertificateAuthority(std::shared_ptr<const Signer> signer) : m_signer(std::move(signer)) {}

    std::shared_ptr<const Signer> m_signer;
};

// `authority` is a CA's certificate.
bool hasSigned(ByteView authority, ByteView statement, ByteView signature);
bool hasIssued(ByteView authority, ByteView certificate);

} // namespace sotto::crypto
