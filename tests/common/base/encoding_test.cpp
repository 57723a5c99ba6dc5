#include "common/base/encoding.h"

#include <QTest>

using namespace sotto;

class EncodingTest : public QObject {
    Q_OBJECT

    static QByteArray sample() { return Writer().u8(1).u16(0x0203).u32(4).u64(5).text(u"né"_s).take(); }

private Q_SLOTS:
    void writesBigEndianWithLengths() {
        QCOMPARE(sample().toHex(), "01020300000004000000000000000500000003"_ba + "6ec3a9");
    }

    void everyTruncationFailsTheReader() {
        const QByteArray whole = sample();
        for (qsizetype size = 0; size <= whole.size(); ++size) {
            Reader reader(ByteView(whole).first(size));
            reader.raw(15);
            QCOMPARE(reader.text(), size == whole.size() ? u"né"_s : QString());
            QCOMPARE(reader.finished(), size == whole.size());
        }
    }

    void aCountPastItsLimitFailsTheReader() {
        const QByteArray nine = Writer().count(9).take();
        QCOMPARE(Reader(nine).count(9), 9);
        Reader reader(nine);
        QCOMPARE(reader.count(8), 0);
        QVERIFY(!reader.ok());
    }

    void hexMustBeWhole() {
        using Pair = FixedBytes<2, EncodingTest>;
        QCOMPARE(Pair::fromHex(u"0aFf"_s)->toHex(), u"0aff"_s);
        QVERIFY(!Pair::fromHex(u"aff"_s));
        QVERIFY(!Pair::fromHex(u"0a ff"_s));
        QVERIFY(!Pair::fromHex(u"0afg"_s));
    }

    void aMovedSecretLeavesZeros() {
        auto keys = std::make_unique<std::array<Secret<4, EncodingTest>, 2>>();
        keys->at(0) = Reader("abcd").secret<Secret<4, EncodingTest>>();
        keys->at(1) = std::move(keys->at(0));
        QCOMPARE(keys->at(1).view().toByteArray(), "abcd"_ba);
        QCOMPARE(keys->at(0).view().toByteArray(), QByteArray(4, 0));
    }

    void composedAndDecomposedPassphrasesAreTheSame() {
        QVERIFY(SecretBytes::fromPassphrase(u"caf\u00e9"_s).view() ==
                SecretBytes::fromPassphrase(u"cafe\u0301"_s).view());
    }
};

QTEST_APPLESS_MAIN(EncodingTest)
#include "encoding_test.moc"
