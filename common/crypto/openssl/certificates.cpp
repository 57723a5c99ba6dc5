#include "common/crypto/certificates.h"

#include "common/crypto/openssl/handles.h"
#include "common/crypto/rsa_key_check.h"

#include <QList>

#include <openssl/bn.h>
#include <openssl/x509v3.h>

namespace sotto::crypto {
namespace {

using Certificate = openssl::Handle<X509, X509_free>;

/// Positive, and within RFC 5280's 20 bytes.
constexpr int SerialBits = 127;

struct Extension {
    int nid;
    /// In the syntax of x509v3_config(5).
    QByteArray value;
};

using DigestContext = openssl::Handle<EVP_MD_CTX, EVP_MD_CTX_free>;

Certificate certificateIn(ByteView der) {
    const std::uint8_t* cursor = openssl::nonNullData(der);
    return Certificate(d2i_X509(nullptr, &cursor, static_cast<long>(der.size())));
}

openssl::Key generateP256() {
    openssl::Key key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
    require(key != nullptr, "ECDSA key generation");
    return key;
}

Certificate draftCertificate(const char* commonName, EVP_PKEY* subjectKey) {
    Certificate draft(X509_new());
    const openssl::Handle<BIGNUM, BN_free> serial(BN_new());
    require(draft && serial && X509_set_version(draft.get(), X509_VERSION_3) == 1 &&
                BN_rand(serial.get(), SerialBits, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) == 1 &&
                BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(draft.get())) != nullptr &&
                ASN1_TIME_set_string_X509(X509_getm_notBefore(draft.get()), "20000101000000Z") == 1 &&
                ASN1_TIME_set_string_X509(X509_getm_notAfter(draft.get()), "99991231235959Z") == 1 &&
                X509_NAME_add_entry_by_NID(X509_get_subject_name(draft.get()), NID_commonName, MBSTRING_UTF8,
                                           unsignedData(commonName), -1, -1, 0) == 1 &&
                X509_set_pubkey(draft.get(), subjectKey) == 1,
            "making a certificate");
    return draft;
}

void signCertificate(X509* draft, X509* issuer, EVP_PKEY* issuerKey, QList<Extension> extensions) {
    extensions.append({NID_subject_key_identifier, "hash"_ba});
    extensions.append({NID_authority_key_identifier, "keyid:always"_ba});
    X509V3_CTX context{};
    X509V3_set_ctx(&context, issuer, draft, nullptr, nullptr, 0);
    for (const auto& [nid, value] : std::as_const(extensions)) {
        const openssl::Handle<X509_EXTENSION, X509_EXTENSION_free> extension(
            X509V3_EXT_nconf_nid(nullptr, &context, nid, value.constData()));
        require(extension && X509_add_ext(draft, extension.get(), -1) == 1, "a certificate extension");
    }
    require(X509_set_issuer_name(draft, X509_get_subject_name(issuer)) == 1 &&
                X509_sign(draft, issuerKey, EVP_sha256()) > 0,
            "signing a certificate");
}

} // namespace

struct CertificateAuthority::Signer {
    Certificate certificate;
    openssl::Key key;

    QByteArray issueLeaf(const char* commonName, EVP_PKEY* subjectKey, QList<Extension> extensions) const {
        extensions.append({NID_basic_constraints, "critical,CA:FALSE"_ba});
        extensions.append({NID_key_usage, "critical,digitalSignature"_ba});
        const Certificate leaf = draftCertificate(commonName, subjectKey);
        signCertificate(leaf.get(), certificate.get(), key.get(), std::move(extensions));
        return openssl::toDer<QByteArray>(i2d_X509, leaf.get());
    }
};

CertificateAuthority CertificateAuthority::create() {
    auto signer = std::make_shared<Signer>();
    signer->key = generateP256();
    signer->certificate = draftCertificate("Sotto private CA", signer->key.get());
    signCertificate(signer->certificate.get(), signer->certificate.get(), signer->key.get(),
                    {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"_ba},
                     {NID_key_usage, "critical,keyCertSign"_ba}});
    return CertificateAuthority(std::move(signer));
}

Result<CertificateAuthority> CertificateAuthority::load(ByteView certificate, ByteView privateKey) {
    auto signer = std::make_shared<Signer>();
    signer->certificate = certificateIn(certificate);
    signer->key = openssl::parseKey(d2i_PrivateKey, EVP_PKEY_EC, privateKey);
    if (!signer->certificate || !signer->key)
        return ErrorCode::Damaged;
    const openssl::KeyContext pair(EVP_PKEY_CTX_new_from_pkey(nullptr, signer->key.get(), nullptr));
    if (!openssl::succeeded(pair && EVP_PKEY_pairwise_check(pair.get()) == 1 &&
                            X509_check_ca(signer->certificate.get()) == 1 &&
                            X509_check_private_key(signer->certificate.get(), signer->key.get()) == 1 &&
                            X509_verify(signer->certificate.get(), signer->key.get()) == 1))
        return ErrorCode::Damaged;
    return CertificateAuthority(std::move(signer));
}

QByteArray CertificateAuthority::certificate() const {
    return openssl::toDer<QByteArray>(i2d_X509, m_signer->certificate.get());
}

SecretBytes CertificateAuthority::privateKey() const {
    return openssl::toDer<SecretBytes>(i2d_PrivateKey, m_signer->key.get());
}

Credential CertificateAuthority::issueServer(const QString& dnsName) const {
    const openssl::Key key = generateP256();
    return {m_signer->issueLeaf("Sotto server", key.get(),
                                {{NID_ext_key_usage, "serverAuth"_ba},
                                 {NID_subject_alt_name, "DNS:"_ba + dnsName.toLatin1()}}),
            openssl::toDer<SecretBytes>(i2d_PrivateKey, key.get())};
}

Result<QByteArray> CertificateAuthority::issueClient(ByteView rsaPublicKey) const {
    if (!checkRsaPublicKey(rsaPublicKey))
        return ErrorCode::BadKey;
    const openssl::Key key = openssl::parseKey(d2i_PublicKey, EVP_PKEY_RSA, rsaPublicKey);
    return m_signer->issueLeaf("Sotto device", key.get(), {{NID_ext_key_usage, "clientAuth"_ba}});
}

QByteArray CertificateAuthority::sign(ByteView statement) const {
    const DigestContext context(EVP_MD_CTX_new());
    QByteArray signature(EVP_PKEY_get_size(m_signer->key.get()), Qt::Uninitialized);
    std::size_t size = signature.size();
    require(context &&
                EVP_DigestSignInit(context.get(), nullptr, EVP_sha256(), nullptr, m_signer->key.get()) == 1 &&
                EVP_DigestSign(context.get(), mutableBytes(signature).data(), &size,
                               openssl::nonNullData(statement), statement.size()) == 1,
            "signing with the CA's key");
    return signature.first(static_cast<qsizetype>(size));
}

bool hasSigned(ByteView authority, ByteView statement, ByteView signature) {
    const Certificate signer = certificateIn(authority);
    EVP_PKEY* key = signer ? X509_get0_pubkey(signer.get()) : nullptr;
    const DigestContext context(EVP_MD_CTX_new());
    return openssl::succeeded(key != nullptr && context &&
                              EVP_DigestVerifyInit(context.get(), nullptr, EVP_sha256(), nullptr, key) == 1 &&
                              EVP_DigestVerify(context.get(), openssl::nonNullData(signature),
                                               signature.size(), openssl::nonNullData(statement),
                                               statement.size()) == 1);
}

bool hasIssued(ByteView authority, ByteView certificate) {
    const Certificate issuer = certificateIn(authority);
    const Certificate issued = certificateIn(certificate);
    return openssl::succeeded(issuer && issued &&
                              X509_verify(issued.get(), X509_get0_pubkey(issuer.get())) == 1);
}

} // namespace sotto::crypto
