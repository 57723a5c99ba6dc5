#include "profiling/relay/key_forge.h"

#include "common/protocol/limits.h"
#include "profiling/harness/suite.h"

#include <openssl/x509.h>

namespace sotto::bench {
namespace {

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

/// The places of the integers in an RSAPrivateKey.
enum KeyField : std::uint8_t {
    Modulus = 1,
    PublicExponent,
    PrivateExponent,
    Prime1,
    Prime2,
    Exponent1,
    Exponent2
};

ASN1_INTEGER* integerAt(const ASN1_SEQUENCE_ANY* fields, KeyField field) {
    return sk_ASN1_TYPE_value(fields, field)->value.integer; // NOLINT(*-union-access): OpenSSL's own type
}

Owned<BIGNUM> numberAt(const ASN1_SEQUENCE_ANY* fields, KeyField field) {
    return {ASN1_INTEGER_to_BN(integerAt(fields, field), nullptr), BN_free};
}

template <typename T>
QByteArray toDer(const T* object, int (*encode)(const T*, unsigned char**)) {
    QByteArray der(encode(object, nullptr), Qt::Uninitialized);
    std::uint8_t* cursor = mutableBytes(der).data();
    encode(object, &cursor);
    return der;
}

/// False if `exponent` has no inverse for this modulus.
bool setExponent(ASN1_SEQUENCE_ANY* fields, std::uint32_t exponent) {
    const Owned<BN_CTX> scratch(BN_CTX_new(), BN_CTX_free);
    const Owned<BIGNUM> e(BN_new(), BN_free);
    const Owned<BIGNUM> totient(BN_new(), BN_free);
    const Owned<BIGNUM> p = numberAt(fields, Prime1);
    const Owned<BIGNUM> q = numberAt(fields, Prime2);
    ensure(BN_set_word(e.get(), exponent) == 1 && BN_sub_word(p.get(), 1) == 1 &&
               BN_sub_word(q.get(), 1) == 1 && BN_mul(totient.get(), p.get(), q.get(), scratch.get()) == 1,
           "OpenSSL could not compute a key.");
    BN_to_ASN1_INTEGER(e.get(), integerAt(fields, PublicExponent));
    for (const auto& [field, modulus] :
         {std::pair(PrivateExponent, totient.get()), {Exponent1, p.get()}, {Exponent2, q.get()}}) {
        const Owned<BIGNUM> inverse(BN_mod_inverse(nullptr, e.get(), modulus, scratch.get()), BN_free);
        if (!inverse)
            return false;
        BN_to_ASN1_INTEGER(inverse.get(), integerAt(fields, field));
    }
    return true;
}

} // namespace

KeyForge::KeyForge(const crypto::Provider& crypto)
    : m_mother(crypto.generateRsa(protocol::RsaBits)->privateDer()) {}

ForgedKey KeyForge::next() {
    const std::uint8_t* cursor = unsignedData(m_mother.view());
    const Owned<ASN1_SEQUENCE_ANY> fields(
        d2i_ASN1_SEQUENCE_ANY(nullptr, &cursor, m_mother.size()),
        [](ASN1_SEQUENCE_ANY* all) { sk_ASN1_TYPE_pop_free(all, ASN1_TYPE_free); });
    m_exponent += 2;
    while (!setExponent(fields.get(), m_exponent))
        m_exponent += 2;

    const Owned<ASN1_SEQUENCE_ANY> publicFields(
        sk_ASN1_TYPE_new_null(), [](ASN1_SEQUENCE_ANY* borrowed) { sk_ASN1_TYPE_free(borrowed); });
    for (const KeyField field : {Modulus, PublicExponent})
        sk_ASN1_TYPE_push(publicFields.get(), sk_ASN1_TYPE_value(fields.get(), field));
    return {toDer(fields.get(), i2d_ASN1_SEQUENCE_ANY), toDer(publicFields.get(), i2d_ASN1_SEQUENCE_ANY)};
}

QByteArray selfSignedCertificate(const ForgedKey& key, const QByteArray& commonName) {
    const std::uint8_t* cursor = unsignedData(key.privateDer);
    const Owned<EVP_PKEY> signer(d2i_PrivateKey(EVP_PKEY_RSA, nullptr, &cursor, key.privateDer.size()),
                                 EVP_PKEY_free);
    const Owned<X509> owned(X509_new(), X509_free);
    X509* certificate = owned.get();
    X509_NAME* subject = X509_get_subject_name(certificate);
    X509_gmtime_adj(X509_getm_notBefore(certificate), -3600);
    X509_gmtime_adj(X509_getm_notAfter(certificate), 3600);
    ensure(X509_NAME_add_entry_by_txt(subject, "CN", MBSTRING_UTF8, unsignedData(commonName), -1, -1, 0) ==
                   1 &&
               X509_set_issuer_name(certificate, subject) == 1 &&
               X509_set_pubkey(certificate, signer.get()) == 1 &&
               X509_sign(certificate, signer.get(), EVP_sha256()) > 0,
           "OpenSSL could not make a certificate.");
    return toDer(certificate, i2d_X509);
}

} // namespace sotto::bench
