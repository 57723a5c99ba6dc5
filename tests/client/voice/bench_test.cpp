#include "tests/profiling/bench_run.h"

#include <QTest>
#include <QThread>

namespace sotto::test {

/// The suites give their figures. Only those that no load can change are judged.
class VoiceBenchTest : public QObject {
    Q_OBJECT

    static QMap<QString, double> voicePart(const QString& part) {
        return figuresOf(runBench({u"voice"_s, u"--json"_s, u"--only"_s, part, u"--seconds"_s, u"1"_s}));
    }

private Q_SLOTS:
    void oneFlippedBitDamagesWhatEachModeLetsIt() {
        const auto figures = voicePart(u"ciphers"_s);
        QCOMPARE(figures.value(u"voice.bit_flip.ecb"_s), 16);
        QCOMPARE(figures.value(u"voice.bit_flip.cbc"_s), 17);
        QCOMPARE(figures.value(u"voice.bit_flip.cfb"_s), 17);
        QCOMPARE(figures.value(u"voice.bit_flip.ofb"_s), 1);
        QCOMPARE(figures.value(u"voice.bit_flip.gcm_rejected"_s), 100);
    }

    void aFullCallIsMeasuredAtTheClient() {
        const double percent = voicePart(u"client"_s).value(u"voice.client_cpu_percent"_s);
        // Decoding a full call takes more than a thousandth of a core, and no more than all.
        QVERIFY2(percent > 0.1 && percent < 100 * QThread::idealThreadCount(),
                 qPrintable(QString::number(percent)));
    }

    void videoIsMeasuredThroughARealServer() {
        const auto figures =
            figuresOf(runBench({u"video"_s, u"--json"_s, u"--only=clear"_s, u"--seconds=3"_s}));
        QVERIFY(figures.value(u"video.psnr_db"_s) > 20 && figures.value(u"video.psnr_db"_s) < 60);
        QVERIFY(figures.value(u"video.delay_ms"_s) > 1 && figures.value(u"video.kbit_per_s"_s) > 10);
    }

    void theProxyDelaysEveryKindOfHandshake() {
        const auto figures = figuresOf(runBench({u"tls"_s, u"--json"_s, u"--rounds"_s, u"1"_s}));
        for (const char* certificate : {"rsa2048", "rsa3072", "rsa4096", "ecdsa"}) {
            const QString prefix = u"tls.%1."_s.arg(QLatin1StringView(certificate));
            // In microseconds, and a part of the handshake.
            const double validation = figures.value(prefix + "validation"_L1);
            QVERIFY(validation > 1 && validation < 1000 * figures.value(prefix + "wan.handshake_ms"_L1));
            QVERIFY(figures.value(prefix + "wan.tcp_ms"_L1) >= 40);
            QVERIFY(figures.value(prefix + "wan.handshake_ms"_L1) >= 40);
        }
        QVERIFY(figures.value(u"tls.ephemeral_key"_s) > 0 && figures.value(u"tls.shared_secret"_s) > 0);
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::VoiceBenchTest)
#include "bench_test.moc"
