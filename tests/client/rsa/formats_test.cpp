#include "common/base/encoding.h"
#include "tests/client/rsa/workshop.h"

namespace sotto::test {

/// Both file formats: what they carry, and what they refuse.
class FormatsTest : public Workshop {
    Q_OBJECT

    static QByteArray preamble() { return "SOTTORSA" + QByteArray::fromHex("00010800"); }

    static QByteArray block(const QByteArray& file, qsizetype index) {
        return file.mid(Preamble + (index * Block), Block);
    }

    static QByteArray rearranged(const QByteArray& file, const QList<int>& indexes) {
        QByteArray result = file.first(Preamble);
        for (const int index : indexes)
            result += block(file, index);
        return result;
    }

    static QByteArray flipped(QByteArray file, qsizetype position) {
        file[position] = static_cast<char>(file[position] ^ 1);
        return file;
    }

    static QByteArray label(const QByteArray& header, qsizetype index, bool last) {
        return Writer().raw(preamble()).raw(header.first(32)).u64(index).flag(last).take();
    }

    static QByteArray fingerprint(const QByteArray& key) {
        return sha256(outputOf("openssl rsa -RSAPublicKey_out -outform DER -in " + key));
    }

    /// Four data blocks for Ana.
    static QByteArray sample(const QByteArray& options = {}) {
        return outputOf("sotto-rsa encrypt -k ana.pub " + options, noise(4 * Capacity));
    }

    /// A file for Ana, written by `openssl` from the description of the format, with one data block and the
    /// `signature` that the callback makes for it.
    static QByteArray signedByHand(const QByteArray& text,
                                   const std::function<QByteArray(QByteArray)>& sign) {
        const QByteArray header = noise(32) + QByteArray::fromHex("0100") + fingerprint("ben.pem");
        const auto seal = [](const QByteArray& bytes, const QByteArray& with) {
            return oaep("encrypt", "ana.pem", "sha256", bytes, with);
        };
        const QByteArray data = seal(text, label(header, 1, false));
        const QByteArray signature = sign(Writer()
                                              .bytes("sotto-rsa signature 1")
                                              .raw(fingerprint("ana.pem"))
                                              .raw(header)
                                              .raw(sha256(data))
                                              .take());
        return preamble() + seal(header, preamble()) + data +
               seal(signature.first(Capacity), label(header, 2, false)) +
               seal(signature.sliced(Capacity), label(header, 3, true));
    }

    static QByteArray bensSignature(const QByteArray& statement) {
        return outputOf(
            "openssl dgst -sha256 -sign ben.pem -sigopt rsa_padding_mode:pss -sigopt rsa_pss_saltlen:32",
            statement);
    }

    static QByteArray withLegacyDigest(const QByteArray& blocks) {
        return blocks + oaep("encrypt", "ana.pem", "sha1", sha256(blocks));
    }

private Q_SLOTS:
    void initTestCase() { setUpWorkshop(); }

    void everySizeComesBack_data() {
        QTest::addColumn<qsizetype>("size");
        // Around the end of a block, of a batch, and of the legacy format's first two blocks.
        for (const qsizetype edge :
             {qsizetype{1}, Capacity, 16 * Capacity, LegacyCapacity - 16, (2 * LegacyCapacity) - 16}) {
            for (const qsizetype size : {edge - 1, edge, edge + 1})
                QTest::addRow("%lld", size) << size;
        }
    }

    void everySizeComesBack() {
        QFETCH(const qsizetype, size);
        store("plain", noise(size));
        QCOMPARE(
            outputOf("sotto-rsa encrypt -k ana.pub -i plain -o own && sotto-rsa decrypt -k ana.pem -i own"),
            noise(size));
        QCOMPARE(load("own").size(),
                 Preamble + (Block * (1 + std::max<qsizetype>((size + Capacity - 1) / Capacity, 1))));
        // The originals refuse a file with an empty block, so there must be none.
        for (const QByteArray source : {"sotto-rsa encrypt -i plain", "cat plain | sotto-rsa encrypt"}) {
            QCOMPARE(outputOf(source +
                              " --legacy -k ana.pub -o old && sotto-rsa decrypt --legacy -k ana.pem -i old"),
                     noise(size));
            QCOMPARE(load("old").size(), Block * (1 + ((size + 16 + LegacyCapacity - 1) / LegacyCapacity)));
        }
    }

    void outputIsInOrderOnAnyNumberOfThreads() {
        // More than the ring of three threads holds, in both directions.
        const QByteArray plain = noise(310'000);
        QCOMPARE(
            outputOf("sotto-rsa encrypt -k ana.pub --threads 3 | sotto-rsa decrypt -k ana.pem --threads 16",
                     plain),
            plain);
        QCOMPARE(outputOf("sotto-rsa encrypt -k ana.pub --threads 1 --legacy | sotto-rsa decrypt -k ana.pem "
                          "--threads 1 --legacy",
                          plain),
                 plain);
    }

    void theBackEndsReadEachOther() {
        const QByteArray plain = noise(20 * Capacity);
        for (const auto& [writer, reader] :
             {std::pair("mbedtls", "openssl"), std::pair("openssl", "mbedtls")}) {
            const QByteArray encrypt =
                "SOTTO_CRYPTO=" + QByteArray(writer) + " sotto-rsa encrypt -k ana.pub ";
            const QByteArray decrypt =
                " | SOTTO_CRYPTO=" + QByteArray(reader) + " sotto-rsa decrypt -k ana.pem ";
            QCOMPARE(outputOf(encrypt + "--sign ben.pem" + decrypt + "--verify ben.pub", plain), plain);
            QCOMPARE(outputOf(encrypt + "--legacy" + decrypt + "--legacy", plain), plain);
        }
    }

    void opensslReadsAFileByItsDescription() {
        const QByteArray file = sample();
        QCOMPARE(file.first(Preamble), preamble());
        const QByteArray header = oaep("decrypt", "ana.pem", "sha256", block(file, 0), preamble());
        QCOMPARE(header.mid(32), QByteArray(34, '\0'));
        QByteArray plain;
        for (int index = 1; index <= 4; ++index)
            plain +=
                oaep("decrypt", "ana.pem", "sha256", block(file, index), label(header, index, index == 4));
        QCOMPARE(plain, noise(4 * Capacity));
    }

    void blocksCannotBeMovedDroppedOrBorrowed() {
        const QByteArray file = sample();
        const QString damaged = u"damaged or cut off"_s;
        QCOMPARE(outputOf("sotto-rsa decrypt -k ana.pem", rearranged(file, {0, 1, 2, 3, 4})),
                 noise(4 * Capacity));
        for (const QList<int>& order : QList<QList<int>>{{0, 2, 1, 3, 4},
                                                         {0, 1, 3, 4},
                                                         {0, 1, 2, 3},
                                                         {0, 4},
                                                         {0},
                                                         {},
                                                         {0, 1, 1, 3, 4},
                                                         {0, 1, 2, 3, 4, 4}})
            QVERIFY(isRefused(rearranged(file, order), damaged));
        const QByteArray twin = sample();
        for (const int index : {0, 2, 4})
            QVERIFY(isRefused(QByteArray(file).replace(block(file, index), block(twin, index)), damaged));
        QVERIFY(isRefused(file.chopped(1), damaged));
        QVERIFY(isRefused(file + '\n', damaged));
        QVERIFY(isRefused(file + twin, damaged));
        QVERIFY(isRefused(file.first(9), damaged));
        QVERIFY(isRefused({}, u"is empty"_s));
    }

    void everyPartOfAFileIsChecked() {
        const QByteArray file = sample("--sign ben.pem");
        for (qsizetype position = 0; position < file.size(); position += position < Preamble ? 1 : Block)
            QVERIFY(isRefused(flipped(file, position), u"Cannot decrypt"_s));
        QVERIFY(isRefused(flipped(file, 8), u"newer"_s));
    }

    void aWrongKeyIsNamed() {
        QVERIFY(isRefused(sample(), u"another key"_s, "-k ben.pem"));
        QVERIFY(isRefused(sample("--legacy"), u"another key"_s, "-k ben.pem --legacy"));
        QVERIFY(isRefused(flipped(sample(), 10), u"of 2304 bits, and this one has 2048"_s));
    }

    void anErrorDoesNotTellPaddingFaultsApart() {
        const QByteArray file = sample();
        const auto raw = [](const QByteArray& padded) {
            return outputOf("openssl pkeyutl -encrypt -inkey ana.pem -pkeyopt rsa_padding_mode:none", padded);
        };
        // A first byte that is not zero, one that is, a number above the modulus, and another label.
        const QList<QByteArray> faults{raw('\1' + noise(Block - 1)), raw('\0' + noise(Block - 1)),
                                       QByteArray(Block, '\xff'),
                                       oaep("encrypt", "ana.pem", "sha256", "text", "label")};
        for (const int index : {0, 2}) {
            QSet<QByteArray> errors;
            for (const QByteArray& fault : faults) {
                for (const QByteArray library : {"mbedtls", "openssl"}) {
                    const Outcome outcome =
                        shell("SOTTO_CRYPTO=" + library + " sotto-rsa decrypt -k ana.pem -o unwanted",
                              QByteArray(file).replace(block(file, index), fault));
                    QVERIFY(outcome.failedWith(1, u"Cannot decrypt"_s));
                    errors.insert(outcome.err);
                }
            }
            QCOMPARE(errors.size(), 1);
        }
    }

    void aSignatureIsVerifiedOrReportedAsUnchecked() {
        store("signed", sample("--sign ben.pem"));
        const Outcome verified = rsa("decrypt -k ana.pem --verify ben.pub -i signed");
        QCOMPARE(verified.exitCode, 0);
        QCOMPARE(verified.out, noise(4 * Capacity));
        QCOMPARE(verified.err, "");
        const Outcome unchecked = rsa("decrypt -k ana.pem -i signed");
        QCOMPARE(unchecked.exitCode, 0);
        QCOMPARE(unchecked.out, noise(4 * Capacity));
        QVERIFY(unchecked.err.contains("was not checked"));
        QCOMPARE(outputOf("sotto-rsa encrypt -k ana.pub --sign ben.pem | sotto-rsa decrypt -k ana.pem "
                          "--verify ben.pem"),
                 "");
    }

    void verifyingRefusesAllThatTheKeyDidNotSign() {
        const QByteArray options = "-k ana.pem --verify ben.pub";
        QVERIFY(isRefused(sample(), u"no signature"_s, options));
        QVERIFY(isRefused(sample("--legacy"), u"no signature"_s, options));
        QVERIFY(isRefused(sample("--sign ana.pem"), u"not by the key"_s, options));
        const QByteArray file = sample("--sign ben.pem");
        QVERIFY(isRefused(rearranged(file, {0, 2, 1, 3, 4, 5, 6}), u"does not hold"_s, options));
        for (const QByteArray& either : {options, QByteArray("-k ana.pem")}) {
            for (int missing = 1; missing <= 5; ++missing)
                QVERIFY(isRefused(file.chopped(missing * Block), u"cut off"_s, either));
        }
    }

    void theSignatureCoversRecipientIdAndData() {
        const QByteArray verify = "decrypt -k ana.pem --verify ben.pub";
        QCOMPARE(outputOf("sotto-rsa " + verify, signedByHand("hello", bensSignature)), "hello");
        // Ben did sign, but for another recipient, file id or content. Not a byte reaches the pipe.
        for (const qsizetype position : {25, 57, 123}) {
            const QByteArray file = signedByHand("hello", [&](const QByteArray& statement) {
                return bensSignature(flipped(statement, position));
            });
            QVERIFY(rsa(verify, file).failedWith(1, u"does not hold"_s));
        }
    }

    void opensslReadsALegacyFileByItsDescription() {
        const QByteArray file = sample("--legacy");
        QByteArray plain;
        for (qsizetype start = 0; start < file.size(); start += Block)
            plain += oaep("decrypt", "ana.pem", "sha1", file.mid(start, Block));
        QCOMPARE(plain, Writer()
                            .u32(0xABCDEF)
                            .u32(1)
                            .u64((4 * Capacity) + 16)
                            .raw(noise(4 * Capacity))
                            .raw(sha256(file.chopped(Block)))
                            .take());
    }

    void aLegacyFileMayEndInAnEmptyBlock() {
        const QByteArray plain = noise((3 * LegacyCapacity) - 16);
        const QByteArray blocks = outputOf("sotto-rsa encrypt -k ana.pub --legacy", plain).chopped(Block);
        QCOMPARE(outputOf("sotto-rsa decrypt -k ana.pem --legacy",
                          withLegacyDigest(blocks + oaep("encrypt", "ana.pem", "sha1", {}))),
                 plain);
    }

    void aDamagedLegacyFileIsRefused() {
        const QByteArray file = sample("--legacy");
        const QByteArray blocks = file.chopped(Block);
        const QByteArray swapped =
            file.first(Block) + file.mid(2 * Block, Block) + file.mid(Block, Block) + file.sliced(3 * Block);
        for (const QByteArray& damaged :
             {blocks, file.chopped(1), file.first(Block), file + '\0', flipped(file, 300),
              flipped(file, file.size() - 1), swapped, withLegacyDigest(blocks.chopped(Block)),
              withLegacyDigest(blocks + blocks.last(Block))})
            QVERIFY(isRefused(damaged, u"damaged or cut off"_s, "-k ana.pem --legacy"));
        QVERIFY(isRefused("Dear Ana,\n", u"not from rsautl"_s, "-k ana.pem --legacy"));
    }

    void aLegacyFileIsReadOnlyOnRequest() {
        QVERIFY(isRefused(sample("--legacy"), u"add --legacy"_s));
        QCOMPARE(outputOf("sotto-rsa decrypt -k ana.pem --legacy", sample()), noise(4 * Capacity));
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::FormatsTest)
#include "formats_test.moc"
