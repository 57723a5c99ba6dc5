#include "tests/profiling/bench_run.h"

#include <QTest>

namespace sotto::test {

class RsaSuiteTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void reportsBothTargetsFromTheTimesThatItShows() {
        const Outcome outcome = runBench(u"rsa --json --only 2048 --rounds 1 --kib 100"_s.split(u' '));
        QCOMPARE(outcome.exitCode, 0);
        const auto figure = [figures = figuresOf(outcome)](const char* name) {
            return figures.value("rsa2048.100kib."_L1 + QLatin1StringView(name));
        };
        // A median of ratios, and so not quite the ratio of these medians.
        const double ratio = figure("decrypt.one_thread") / figure("decrypt.all_threads");
        QVERIFY(figure("decrypt.speedup") > ratio / 3 && figure("decrypt.speedup") < ratio * 3);
        QCOMPARE(qRound(figure("encrypt.rate") * figure("encrypt.all_threads") / 1000), 540);
        // 100 KiB in pieces of 190 bytes, and the first block.
        QCOMPARE(qRound(figure("decrypt.rate") * figure("decrypt.all_threads") / 1000), 540);
        QVERIFY(qAbs(figure("decrypt.against_openssl") -
                     (figure("decrypt.rate") / figure("decrypt.openssl_rate"))) < 0.001);
    }

    void refusesAnUnknownPart() {
        QVERIFY(runBench({u"rsa"_s, u"--only"_s, u"1024"_s}).failedWith(2, u"2048, 4096, memory"_s));
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::RsaSuiteTest)
#include "rsa_suite_test.moc"
