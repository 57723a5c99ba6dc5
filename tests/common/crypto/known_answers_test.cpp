#include "common/crypto/argon2id.h"
#include "common/crypto/base64.h"
#include "common/crypto/sha256_stream.h"
#include "tests/common/crypto/fixtures.h"

#include <numeric>

namespace sotto::crypto {
namespace {

QByteArray ascending(int first, qsizetype count) {
    QByteArray bytes(count, '\0');
    std::iota(mutableBytes(bytes).begin(), mutableBytes(bytes).end(), static_cast<std::uint8_t>(first));
    return bytes;
}

X25519KeyPair pairFrom(const Provider& provider, const QByteArray& privateKey) {
    return provider.withRandom([&](MutableBytes output) { std::ranges::copy(privateKey, output.begin()); })
        .generateX25519();
}

std::optional<QByteArray> multiply(const Provider& provider, const QByteArray& scalar,
                                   const QByteArray& point) {
    return revealed(
        provider.x25519(pairFrom(provider, scalar), X25519Public::from(point).value_or(X25519Public{})));
}

} // namespace

class KnownAnswersTest : public OnEachLibrary {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase_data() { addLibraryRows(); }

    void sha256MatchesFips180() {
        QCOMPARE(provider().sha256({}).toHex(),
                 "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"_L1);
        QCOMPARE(
            provider().sha256({"abcdbcdecdefdefgefghfghighij", {}, "hijkijkljklmklmnlmnomnopnopq"}).toHex(),
            "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1"_L1);
        QCOMPARE(provider().sha256({QByteArray(1'000'000, 'a')}).toHex(),
                 "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0"_L1);
    }

    void aSha256StreamMatchesFips180AtEachStop() {
        const auto stream = provider().sha256Stream();
        QCOMPARE(stream->digest().toHex(),
                 u"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"_s);
        for (const char* piece : {"a", "", "bc"})
            stream->add(piece);
        QCOMPARE(stream->digest().toHex(),
                 u"ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"_s);
        stream->add("dbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq");
        QCOMPARE(stream->digest().toHex(),
                 u"248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1"_s);
    }

    void hmacMatchesRfc4231() {
        QCOMPARE(hmacOf(provider(), QByteArray(20, '\x0b'), "Hi There"),
                 hex("b0344c61d8db38535ca8afceaf0bf12b881dc200c9833da726e9376c2e32cff7"));
        QCOMPARE(hmacOf(provider(), QByteArray(20, '\xaa'), QByteArray(50, '\xdd')),
                 hex("773ea91e36800e46854db8ebd09181a72959098b3ef8c122d9635514ced565fe"));
        QCOMPARE(hmacOf(provider(), ascending(1, 25), QByteArray(50, '\xcd')),
                 hex("82558a389a443c0ea4cc819899f2083a85f0faa3e578f8077a2e3ff46729665b"));
        QCOMPARE(hmacOf(provider(), QByteArray(131, '\xaa'),
                        "Test Using Larger Than Block-Size Key - Hash Key First"),
                 hex("60e431591ee0b67f0d8a26aacbf5b77f8e0bc6213728c5140546040f0ee37f54"));
    }

    void hkdfMatchesRfc5869() {
        QCOMPARE(hkdfOf(provider(), ascending(0, 13), QByteArray(22, '\x0b'), ascending(0xf0, 10), 42),
                 hex("3cb25f25faacd57a90434f64d0362f2a2d2d0a90cf1a5a4c5db02d56ecc4c5bf34007208d5b887185865"));
        QCOMPARE(hkdfOf(provider(), ascending(0x60, 80), ascending(0, 80), ascending(0xb0, 80), 82),
                 hex("b11e398dc80327a1c8e7f78c596a49344f012eda2d4efad8a050cc4c19afa97c59045a99cac7827271"
                     "cb41c65e590e09da3275600c2f09b8367793a9aca3db71cc30c58179ec3e87c14c01d5c1f3434f1d87"));
        QCOMPARE(hkdfOf(provider(), {}, QByteArray(22, '\x0b'), {}, 42),
                 hex("8da4e775a563c18f715f802a063c5a31b8a11f5c5ee1879ec3454e5f3c738d2d9d201395faa4b61a96c8"));
    }

    void hkdfWithSha512MatchesRfc9605() {
        QByteArray key(32, '\0');
        provider().hkdfSha512({}, ascending(0, 16), "SFrame 1.0 Secret key " + hex("00000000000001230005"),
                              mutableBytes(key));
        QCOMPARE(key, hex("d3e27b0d4a5ae9e55df01a70e6d4d28d969b246e2936f4b7a5d9b494da6b9633"));
    }

    void x25519MatchesRfc7748() {
        QCOMPARE(multiply(provider(), hex("a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4"),
                          hex("e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c")),
                 hex("c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552"));
        // This point is on the twist, and has the bit set that must be ignored.
        QCOMPARE(multiply(provider(), hex("4b66e9d4d1b4673c5ad22691957d6af5c11b6421e0ea01d42ca4169e7918ba0d"),
                          hex("e5210f12786811d3f4b7959d0538ae2c31dbe7106fc03c3efc4cd549c715a493")),
                 hex("95cbde9476e8907d7aade45cb4b873f88b595a68799fa152e6f8f7647aac7957"));

        const auto alice =
            pairFrom(provider(), hex("77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a"));
        const auto bob =
            pairFrom(provider(), hex("5dab087e624a8a4b79e17f8b83800ee66f3bb1292618b6fd1c2f8b27ff88e0eb"));
        QCOMPARE(alice.publicKey.toHex(),
                 "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a"_L1);
        QCOMPARE(bob.publicKey.toHex(),
                 "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f"_L1);
        QCOMPARE(revealed(provider().x25519(alice, bob.publicKey)),
                 hex("4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742"));
    }

    void x25519RefusesEveryPointOfSmallOrder() {
        const X25519KeyPair ours = provider().generateX25519();
        for (const char* point : {"0000000000000000000000000000000000000000000000000000000000000000",
                                  "0100000000000000000000000000000000000000000000000000000000000000",
                                  "e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800",
                                  "5f9c95bca3508c24b1d0b1559c83ef5b04445cc4581c8e86d8224eddd09f1157",
                                  "ecffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
                                  "edffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
                                  "eeffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f"}) {
            const QByteArray scalar = ours.privateKey.view().toByteArray();
            QVERIFY2(!multiply(provider(), scalar, hex(point)), point);
            QVERIFY2(!multiply(provider(), scalar, withBitFlipped(hex(point), 255)), point);
        }
    }

    void x25519ReducesAPointPastThePrime() {
        const QByteArray scalar = randomBytes(provider(), 32);
        const QByteArray primePlusNine =
            hex("f6ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f");
        QCOMPARE(multiply(provider(), scalar, primePlusNine),
                 pairFrom(provider(), scalar).publicKey.toByteArray());
    }

    void gcmMatchesTestCase16OfItsSpecification() {
        const QByteArray plaintext = hex("d9313225f88406e5a55909c5aff5269a86a7a9531534f7da2e4c303d8a31"
                                         "8a721c3c0c95956809532fcf0e2449a6b525b16aedf5aa0de657ba637b39");
        const QByteArray sealed =
            hex("522dc1f099567d07f47f37a32a84427d643a8cdcbfe5c0c97598a2bd2555d1aa8cb08e48590d"
                "bb3da7b08b1056828838c5f61e6393ba7a0abcc9f66276fc6ece0f4e1768cddf8853bb2d551b");
        const QByteArray associated = hex("feedfacedeadbeeffeedfacedeadbeefabaddad2");
        const Nonce nonce = Nonce::from(hex("cafebabefacedbaddecaf888")).value_or(Nonce{});
        const auto gcm = provider().gcm(Workload::Messages);
        gcm->setKey(keyView(hex("feffe9928665731c6d6a8f9467308308").repeated(2)));
        QCOMPARE(sealWith(*gcm, nonce, associated, plaintext), sealed);
        QCOMPARE(openWith(*gcm, nonce, associated, sealed), plaintext);
    }

    void argon2idMatchesItsReferenceTests() {
        Digest key;
        QVERIFY(argon2id("password", "somesalt", {.memoryKib = 256, .passes = 2, .lanes = 2}, key.bytes));
        QCOMPARE(key.toHex(), "6d093c501fd5999645e0ea3bf620d7b8be7fd2db59c20d9fff9539da2bf57037"_L1);
    }

    void argon2idRefusesADamagedCost() {
        Digest key;
        for (const Argon2Cost cost :
             {Argon2Cost{.memoryKib = 0}, Argon2Cost{.memoryKib = 0xffffffff}, Argon2Cost{.passes = 0},
              Argon2Cost{.passes = 33}, Argon2Cost{.lanes = 0}, Argon2Cost{.lanes = 17}})
            QVERIFY(argon2id("password", "somesalt", cost, key.bytes).is(ErrorCode::Malformed));
        QVERIFY(argon2id("password", "somesalt", {.memoryKib = 128, .passes = 32, .lanes = 16}, key.bytes));
    }

    void base64IsQts() {
        for (const qsizetype size : {0, 1, 2, 3, 100'000})
            QCOMPARE(base64Of(QByteArray(size, '\xfb')), QByteArray(size, '\xfb').toBase64());
    }
};

} // namespace sotto::crypto

QTEST_APPLESS_MAIN(sotto::crypto::KnownAnswersTest)
#include "known_answers_test.moc"
