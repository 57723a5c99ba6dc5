#include "common/crypto/oaep.h"
#include "common/crypto/rsa_key_file.h"
#include "tests/common/crypto/fixtures.h"
#include "tests/common/crypto/rsa_vectors.h"
#include "tests/common/crypto/seeded_random.h"

#include <openssl/err.h>

namespace sotto::crypto {
namespace {

QByteArray derValue(char tag, const QByteArray& content) {
    QByteArray length(1, static_cast<char>(content.size()));
    if (content.size() > 255)
        length = "\x82"_ba + static_cast<char>(content.size() >> 8) + length;
    else if (content.size() > 127)
        length.prepend('\x81');
    return tag + length + content;
}

/// `modulus` has its highest bit set.
QByteArray publicKeyDer(const QByteArray& modulus, const char* exponent = "010001") {
    return derValue('\x30', derValue('\x02', '\0' + modulus) + derValue('\x02', hex(exponent)));
}

} // namespace

class RsaTest : public OnEachLibrary {
    Q_OBJECT

    static std::unique_ptr<RsaPrivateKey> privateKey(const Provider& provider) {
        return *provider.rsaPrivateKey(hex(wycheproof::PrivateKey));
    }

    static std::unique_ptr<RsaPublicKey> publicKey(const Provider& provider) {
        return *provider.rsaPublicKey(publicKeyDer(hex(wycheproof::Modulus)));
    }

private Q_SLOTS:
    void initTestCase_data() { addLibraryRows(); }

    /// libssl would blame its next connection for an error that a refusal left behind.
    void cleanup() { QCOMPARE(ERR_get_error(), 0UL); }

    void verifiesThePublishedSignatureAndNoOther() {
        const auto key = publicKey(provider());
        const QByteArray signature = hex(wycheproof::SignatureOfTest);
        QVERIFY(key->verify("Test", signature));
        QVERIFY(!key->verify("test", signature));
        for (const QByteArray& wrong :
             {withBitFlipped(signature, 1000), signature.chopped(1), QByteArray('\0' + signature),
              QByteArray(), QByteArray(256, '\0'), QByteArray(256, '\xff')})
            QVERIFY(!key->verify("Test", wrong));
    }

    void decryptsThePublishedCiphertextsAndNoOther() {
        const auto key = privateKey(provider());
        const QByteArray ciphertext = hex(wycheproof::CiphertextOfTest);
        QCOMPARE(revealed(key->decrypt(ciphertext, {})), "Test"_ba);
        QCOMPARE(revealed(key->decrypt(hex(wycheproof::CiphertextWithLabel), QByteArray(8, '\0'))),
                 "123400"_ba);
        for (const QByteArray& wrong :
             {hex(wycheproof::CiphertextWithLabel), hex(wycheproof::CiphertextWithBadPadding),
              withBitFlipped(ciphertext, 1000), ciphertext.chopped(1), QByteArray('\0' + ciphertext),
              QByteArray(), QByteArray(256, '\0'), hex(wycheproof::Modulus)})
            QVERIFY(!key->decrypt(wrong, {}));
    }

    void oneOaepContextServesChangingLabelsAndOutlastsARefusal() {
        const RsaKeyFile key(*privateKey(provider()));
        const auto decryptor = provider().oaepDecryptor(key, OaepHash::Sha256);
        QByteArray buffer(key.blockSize(), '\0');
        const auto open = [&](const char* digits, ByteView label) {
            return decryptor->decrypt(hex(digits), label, mutableBytes(buffer))
                .value_or("refused")
                .toByteArray();
        };
        QCOMPARE(open(wycheproof::CiphertextWithLabel, QByteArray(8, '\0')), "123400");
        QCOMPARE(open(wycheproof::CiphertextWithLabel, {}), "refused");
        QCOMPARE(open(wycheproof::CiphertextOfTest, {}), "Test");
    }

    void theOtherLibraryOpensAFullOaepBlockUnderItsHashAlone() {
        const RsaKeyFile key(*privateKey(provider()));
        QByteArray block(key.blockSize(), '\0');
        QByteArray buffer(key.blockSize(), '\0');
        for (const OaepHash hash : {OaepHash::Sha1, OaepHash::Sha256}) {
            const QByteArray plaintext = randomBytes(provider(), key.blockSize() - oaepOverhead(hash));
            provider().oaepEncryptor(key, hash)->encrypt(plaintext, "label", mutableBytes(block));
            for (const OaepHash tried : {OaepHash::Sha1, OaepHash::Sha256}) {
                const auto opened =
                    otherProvider().oaepDecryptor(key, tried)->decrypt(block, "label", mutableBytes(buffer));
                QCOMPARE(opened.value_or("refused").toByteArray(), tried == hash ? plaintext : "refused"_ba);
            }
        }
    }

    void aKeyFileGivesBackItsKey() {
        const RsaKeyFile key(*privateKey(provider()));
        const auto passphrase = [] { return SecretBytes(ByteView("secret")); };
        const auto both = std::get<RsaKeyFile>(RsaKeyFile::read(key.privatePem("secret").view(), passphrase));
        QCOMPARE(both.privateDer().toByteArray(), hex(wycheproof::PrivateKey));
        const auto half = std::get<RsaKeyFile>(RsaKeyFile::read(key.publicPem(), passphrase));
        QVERIFY(!half.isPrivate());
        QVERIFY(provider().rsaVerifier(half)->verify("Test", hex(wycheproof::SignatureOfTest)));
        QCOMPARE(std::get<KeyFileFault>(RsaKeyFile::read("text", passphrase)).cause,
                 KeyFileFault::Cause::NoKey);
    }

    void keysComeOutAsTheyWentIn() {
        const auto key = privateKey(provider());
        QCOMPARE(key->bits(), 2048);
        QCOMPARE(key->privateDer().view().toByteArray(), hex(wycheproof::PrivateKey));
        QCOMPARE(key->publicDer(), publicKeyDer(hex(wycheproof::Modulus)));
    }

    void theOtherLibraryVerifiesAndUnwraps() {
        const Provider cases = provider().withRandom(seededRandom(1));
        const auto signer = privateKey(provider());
        const auto wrapper = publicKey(provider());
        const auto verifier = publicKey(otherProvider());
        const auto unwrapper = privateKey(otherProvider());
        for (qsizetype size = 0; size <= oaepCapacity(2048); size += 5) {
            const QByteArray message = randomBytes(cases, size * size);
            QVERIFY(verifier->verify(message, signer->sign(message)));
            const QByteArray secret = randomBytes(cases, size);
            const QByteArray label = randomBytes(cases, size % 7 * 20);
            QCOMPARE(revealed(unwrapper->decrypt(*wrapper->encrypt(secret, label), label)), secret);
        }
    }

    void refusesAPlaintextPastItsCapacity() {
        QVERIFY(publicKey(provider())->encrypt(QByteArray(190, 'a'), {}));
        QVERIFY(publicKey(provider())->encrypt(QByteArray(191, 'a'), {}).is(ErrorCode::TooLarge));
    }

    void theOtherLibraryUsesAGeneratedKey() {
        const auto generated = provider().generateRsa(3072);
        QCOMPARE(generated->bits(), 3072);
        const auto loaded = otherProvider().rsaPrivateKey(generated->privateDer().view());
        QVERIFY(loaded);
        QCOMPARE((*loaded)->publicDer(), generated->publicDer());
        QVERIFY(
            (*provider().rsaPublicKey(generated->publicDer()))->verify("hello", (*loaded)->sign("hello")));
    }

    void acceptsPublicKeysUpToTheLimit() {
        for (const int bits : {2048, 4096, 4104, 16384}) {
            const auto key =
                provider().rsaPublicKey(publicKeyDer(QByteArray(bits / 8, '\xab'), "00ffffffff"));
            QVERIFY(key);
            QCOMPARE((*key)->bits(), bits);
            QVERIFY(!(*key)->verify("Test", QByteArray(bits / 8, '\x01')));
        }
    }

    void refusesAPublicKey_data() {
        const QByteArray modulus = hex(wycheproof::Modulus);
        const QByteArray good = publicKeyDer(modulus);
        QTest::addColumn<QByteArray>("der");
        QTest::newRow("empty") << QByteArray();
        QTest::newRow("cut short") << good.chopped(1);
        QTest::newRow("trailing byte") << good + '\0';
        QTest::newRow("padded modulus") << publicKeyDer('\0' + modulus);
        QTest::newRow("negative modulus") << derValue('\x30', derValue('\x02', modulus) + hex("0203010001"));
        QTest::newRow("long-form length") << hex("308300") + good.sliced(2);
        QTest::newRow("even modulus") << publicKeyDer(withBitFlipped(modulus, 2040));
        QTest::newRow("2040 bits") << publicKeyDer(QByteArray(255, '\xab'));
        QTest::newRow("16392 bits") << publicKeyDer(QByteArray(2049, '\xab'));
        QTest::newRow("exponent 1") << publicKeyDer(modulus, "01");
        QTest::newRow("exponent 65535") << publicKeyDer(modulus, "00ffff");
        QTest::newRow("even exponent") << publicKeyDer(modulus, "010002");
        QTest::newRow("33-bit exponent") << publicKeyDer(modulus, "0100000001");
        QTest::newRow("SubjectPublicKeyInfo")
            << hex("30820122300d06092a864886f70d01010105000382010f00") + good;
        QTest::newRow("a private key") << hex(wycheproof::PrivateKey);
    }

    void refusesAPublicKey() {
        QFETCH(const QByteArray, der);
        QVERIFY(provider().rsaPublicKey(der).is(ErrorCode::BadKey));
    }

    void refusesADamagedPrivateKey() {
        const QByteArray good = hex(wycheproof::PrivateKey);
        const qsizetype bitInModulus = 800;
        const QByteArray pkcs8 = hex("308204bd020100300d06092a864886f70d0101010500048204a7") + good;
        for (const QByteArray& der :
             {QByteArray(), good.chopped(1), QByteArray(good + '\0'), withBitFlipped(good, bitInModulus),
              pkcs8, publicKeyDer(hex(wycheproof::Modulus))})
            QVERIFY(provider().rsaPrivateKey(der).is(ErrorCode::BadKey));
    }

    void holdsMoreKeysThanMbedTlsHasSlots() {
        std::vector<std::unique_ptr<RsaPrivateKey>> signers(40);
        std::vector<std::unique_ptr<RsaPublicKey>> verifiers(40);
        std::ranges::generate(signers, [this] { return privateKey(provider()); });
        std::ranges::generate(verifiers, [this] { return publicKey(provider()); });
        for (std::size_t i = 0; i < signers.size(); ++i)
            QVERIFY(verifiers[i]->verify("hello", signers[i]->sign("hello")));
    }
};

} // namespace sotto::crypto

QTEST_APPLESS_MAIN(sotto::crypto::RsaTest)
#include "rsa_test.moc"
