#include "common/crypto/chunk_cipher.h"
#include "common/crypto/gcm_utils.h"
#include "tests/common/crypto/fixtures.h"

namespace sotto::crypto {
namespace {

const QByteArray SealingKey(32, 'k');

QByteArray sealChunk(const Provider& provider, ChunkPosition position, const QByteArray& plaintext) {
    QByteArray sealed(plaintext.size() + TagSize, '\0');
    ChunkCipher(provider, keyView(SealingKey)).seal(position, plaintext, mutableBytes(sealed));
    return sealed;
}

std::optional<QByteArray> openChunk(const Provider& provider, ChunkPosition position,
                                    const QByteArray& sealed) {
    std::array<std::uint8_t, ChunkCipher::ChunkSize> buffer{};
    const auto plaintext = ChunkCipher(provider, keyView(SealingKey)).open(position, sealed, buffer);
    return plaintext ? std::optional(plaintext->toByteArray()) : std::nullopt;
}

} // namespace

class SealingTest : public OnEachLibrary {
    Q_OBJECT

    GcmUtils keyedUtils() const {
        GcmUtils utils(provider(), Workload::Messages);
        utils.setKey(keyView(SealingKey));
        return utils;
    }

    std::unique_ptr<Gcm> keyedGcm() const {
        auto gcm = provider().gcm(Workload::Messages);
        gcm->setKey(keyView(SealingKey));
        return gcm;
    }

private Q_SLOTS:
    void initTestCase_data() { addLibraryRows(); }

    void aValueIsLengthNonceCiphertextAndTag() {
        const QByteArray plaintext(300, 'p');
        const QByteArray value = keyedUtils().encryptAndTag(plaintext, "header", 3);
        QCOMPARE(value.first(7), hex("000000"
                                     "0000012c"));
        const Nonce nonce = Nonce::from(value.sliced(7, Nonce::Size)).value_or(Nonce{});
        QCOMPARE(value.sliced(7 + Nonce::Size), sealWith(*keyedGcm(), nonce, "header", plaintext));
    }

    void noncesDoNotRepeat() {
        GcmUtils utils = keyedUtils();
        QSet<QByteArray> values;
        for (int i = 0; i < 5000; ++i)
            values.insert(utils.encryptAndTag({}, {}));
        QCOMPARE(values.size(), 5000);
    }

    void anyChangeIsRefused() {
        GcmUtils utils = keyedUtils();
        const QByteArray value = utils.encryptAndTag("the source", "header");
        for (qsizetype bit = 0; bit < value.size() * 8; ++bit)
            QVERIFY(!utils.decryptAndVerify(withBitFlipped(value, bit), "header"));
        for (qsizetype size = 0; size < value.size(); ++size)
            QVERIFY(!utils.decryptAndVerify(value.first(size), "header"));
        QVERIFY(!utils.decryptAndVerify(QByteArray(value + '\0'), "header"));
        QVERIFY(!utils.decryptAndVerify(value, "Header"));
        QCOMPARE(revealed(utils.decryptAndVerify(value, "header")), "the source"_ba);
    }

    void onlyTheCurrentKeyOpens() {
        GcmUtils utils = keyedUtils();
        const QByteArray value = utils.encryptAndTag("the source", {});
        utils.clearKey();
        utils.setKey(keyView(QByteArray(32, 'o')));
        QVERIFY(!utils.decryptAndVerify(value, {}));
        utils.setKey(keyView(SealingKey));
        QVERIFY(utils.decryptAndVerify(value, {}));
    }

    void aForgeryLeavesNoPlaintext() {
        const auto gcm = keyedGcm();
        const QByteArray sealed = sealWith(*gcm, {}, {}, "the source");
        QByteArray plaintext(10, 'x');
        QVERIFY(!gcm->open({}, {}, withBitFlipped(sealed, (sealed.size() * 8) - 1), mutableBytes(plaintext)));
        QCOMPARE(plaintext, QByteArray(10, '\0'));
    }

    void aChunksNonceIsItsIndexAndLastFlag() {
        const Nonce nonce{{0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 1}};
        QCOMPARE(sealChunk(provider(), {0x0102030405060708, true}, "end"_ba),
                 sealWith(*keyedGcm(), nonce, {}, "end"));
    }

    void aChunkOpensOnlyWhereItWasSealed() {
        const QByteArray plaintext = randomBytes(provider(), ChunkCipher::ChunkSize);
        const QByteArray sealed = sealChunk(provider(), {7, false}, plaintext);
        QCOMPARE(openChunk(otherProvider(), {7, false}, sealed), plaintext);
        QVERIFY(!openChunk(provider(), {8, false}, sealed));
        QVERIFY(!openChunk(provider(), {7, true}, sealed));
        QVERIFY(!openChunk(provider(), {7, false}, withBitFlipped(sealed, 12345)));
        QCOMPARE(openChunk(provider(), {7, true}, sealChunk(provider(), {7, true}, plaintext)), plaintext);
    }

    void anEmptyStreamIsOneEmptyChunk() {
        QCOMPARE(openChunk(provider(), {0, true}, sealChunk(provider(), {0, true}, {})), ""_ba);
    }

    void aChunkOfTheWrongSizeIsRefusedEvenIfAuthentic() {
        const auto gcm = keyedGcm();
        const Nonce secondAndLast{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1}};
        QVERIFY(openChunk(provider(), {1, true}, sealWith(*gcm, secondAndLast, {}, "x")));
        QVERIFY(!openChunk(provider(), {1, true}, sealWith(*gcm, secondAndLast, {}, {})));
        QVERIFY(!openChunk(provider(), {1, true},
                           sealWith(*gcm, secondAndLast, {}, QByteArray(ChunkCipher::ChunkSize + 1, 'x'))));
        QVERIFY(!openChunk(provider(), {0, false}, sealWith(*gcm, {}, {}, "short")));
        QVERIFY(!openChunk(provider(), {0, true}, QByteArray(TagSize - 1, 'x')));
    }
};

} // namespace sotto::crypto

QTEST_APPLESS_MAIN(sotto::crypto::SealingTest)
#include "sealing_test.moc"
