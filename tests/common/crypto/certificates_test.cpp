#include "common/crypto/certificates.h"
#include "common/crypto/openssl/handles.h"
#include "tests/common/crypto/fixtures.h"
#include "tests/common/crypto/rsa_vectors.h"

#include <QDateTime>

#include <openssl/x509v3.h>

namespace sotto::crypto {
namespace {

openssl::Handle<X509, X509_free> parseCertificate(const QByteArray& der) {
    const std::uint8_t* cursor = unsignedData(der);
    return openssl::Handle<X509, X509_free>(d2i_X509(nullptr, &cursor, static_cast<long>(der.size())));
}

struct Use {
    int purpose = X509_PURPOSE_SSL_SERVER;
    const char* host = nullptr;
    int year = 2030;
};

/// What a strict TLS peer that trusts only `authority` says of `certificate`: an X509_V code.
int verdict(const CertificateAuthority& authority, const QByteArray& certificate, const Use& use) {
    const auto root = parseCertificate(authority.certificate());
    const auto leaf = parseCertificate(certificate);
    const openssl::Handle<X509_STORE, X509_STORE_free> store(X509_STORE_new());
    const openssl::Handle<X509_STORE_CTX, X509_STORE_CTX_free> context(X509_STORE_CTX_new());
    X509_STORE_add_cert(store.get(), root.get());
    X509_STORE_CTX_init(context.get(), store.get(), leaf.get(), nullptr);
    X509_STORE_CTX_set_purpose(context.get(), use.purpose);
    X509_STORE_CTX_set_flags(context.get(), X509_V_FLAG_X509_STRICT);
    X509_STORE_CTX_set_time(context.get(), 0, QDate(use.year, 6, 1).startOfDay().toSecsSinceEpoch());
    X509_VERIFY_PARAM_set1_host(X509_STORE_CTX_get0_param(context.get()), use.host, 0);
    X509_verify_cert(context.get());
    return X509_STORE_CTX_get_error(context.get());
}

} // namespace

class CertificatesTest : public QObject {
    Q_OBJECT

    CertificateAuthority m_authority = CertificateAuthority::create();
    QByteArray m_deviceKey = (*Provider::create()->rsaPrivateKey(hex(wycheproof::PrivateKey)))->publicDer();

private Q_SLOTS:
    void aServerCertificateServesOneNameUnderOneAuthority() {
        const Credential server = m_authority.issueServer(u"sotto.invalid"_s);
        QCOMPARE(verdict(m_authority, server.certificate, {.host = "sotto.invalid"}), X509_V_OK);
        QCOMPARE(verdict(m_authority, server.certificate, {.host = "other.invalid"}),
                 X509_V_ERR_HOSTNAME_MISMATCH);
        QCOMPARE(verdict(m_authority, server.certificate, {.purpose = X509_PURPOSE_SSL_CLIENT}),
                 X509_V_ERR_INVALID_PURPOSE);
        QVERIFY(verdict(CertificateAuthority::create(), server.certificate, {}) != X509_V_OK);

        const openssl::Key key = openssl::parseKey(d2i_PrivateKey, EVP_PKEY_EC, server.privateKey.view());
        QCOMPARE(EVP_PKEY_get_bits(key.get()), 256);
        QCOMPARE(X509_check_private_key(parseCertificate(server.certificate).get(), key.get()), 1);
    }

    void aDeviceCanActNeitherAsAServerNorAsAnAuthority() {
        const QByteArray device = *m_authority.issueClient(m_deviceKey);
        QCOMPARE(verdict(m_authority, device, {.purpose = X509_PURPOSE_SSL_CLIENT}), X509_V_OK);
        QCOMPARE(verdict(m_authority, device, {.purpose = X509_PURPOSE_SSL_SERVER}),
                 X509_V_ERR_INVALID_PURPOSE);
        const auto parsed = parseCertificate(device);
        QCOMPARE(X509_check_ca(parsed.get()), 0);
        QCOMPARE(openssl::toDer<QByteArray>(i2d_PublicKey, X509_get0_pubkey(parsed.get())), m_deviceKey);
    }

    void noLikelyClockLocksAnyoneOut() {
        const QByteArray server = m_authority.issueServer(u"sotto.invalid"_s).certificate;
        QCOMPARE(verdict(m_authority, server, {.year = 2000}), X509_V_OK);
        QCOMPARE(verdict(m_authority, server, {.year = 9999}), X509_V_OK);
    }

    void aBadDeviceKeyIsNotCertified() {
        QVERIFY(m_authority.issueClient({}).is(ErrorCode::BadKey));
        QVERIFY(m_authority.issueClient(QByteArray(m_deviceKey + '\0')).is(ErrorCode::BadKey));
    }

    void aLoadedAuthorityIsTheSameOne() {
        const auto loaded =
            CertificateAuthority::load(m_authority.certificate(), m_authority.privateKey().view());
        QVERIFY(loaded);
        QCOMPARE(loaded->certificate(), m_authority.certificate());
        QCOMPARE(verdict(m_authority, loaded->issueServer(u"sotto.invalid"_s).certificate, {}), X509_V_OK);
    }

    void aDamagedAuthorityDoesNotLoad() {
        const QByteArray certificate = m_authority.certificate();
        const QByteArray key = m_authority.privateKey().view().toByteArray();
        const Credential server = m_authority.issueServer(u"sotto.invalid"_s);
        const auto refused = [](ByteView storedCertificate, ByteView storedKey) {
            return CertificateAuthority::load(storedCertificate, storedKey).is(ErrorCode::Damaged);
        };
        const qsizetype bitInSerialAndInScalar = 160;
        QVERIFY(refused({}, key));
        QVERIFY(refused(certificate, {}));
        QVERIFY(refused(withBitFlipped(certificate, bitInSerialAndInScalar), key));
        QVERIFY(refused(certificate, withBitFlipped(key, bitInSerialAndInScalar)));
        QVERIFY(refused(certificate, CertificateAuthority::create().privateKey().view()));
        QVERIFY(refused(server.certificate, server.privateKey.view()));
    }
};

} // namespace sotto::crypto

QTEST_APPLESS_MAIN(sotto::crypto::CertificatesTest)
#include "certificates_test.moc"
