#include "tests/profiling/bench_run.h"

#include <QTest>

using namespace sotto;

class ClientBenchTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theClientSuiteGivesItsFigures() {
        const test::Outcome outcome = test::runBench(
            {u"client"_s, u"--json"_s, u"--percent=1"_s, u"--parts=group,changes,file,backlog"_s});
        QVERIFY2(outcome.exitCode == 0, outcome.err.constData());
        const auto figures = test::figuresOf(outcome);
        QVERIFY(test::agree(figures[u"group.growth"_s],
                            figures[u"group.largest.send_ms"_s] / figures[u"group.send_ms"_s]));
        QVERIFY(test::agree(figures[u"file.mib_per_s"_s],
                            std::min(figures[u"file.send.mib_per_s"_s], figures[u"file.save.mib_per_s"_s])));
        QVERIFY(figures.contains(u"file.save.of_tls_pipe"_s) &&
                figures.contains(u"changes.catch_up.growth"_s));
        // Argon2's 64 MiB are in the one figure, and not in the other.
        QCOMPARE_GT(figures[u"backlog.receive.peak_mib"_s], 64);
#ifndef __SANITIZE_ADDRESS__ // It holds on to what is freed.
        QCOMPARE_LT(figures[u"backlog.receive.connected_peak_mib"_s], figures[u"backlog.receive.peak_mib"_s]);
#endif
    }

    /// The suite fails unless the whole log is checked, and the history comes back.
    void aLaterBackupSendsFarLessThanTheFirst() {
        const test::Outcome outcome =
            test::runBench(u"client --json --parts log,recovery --percent 4"_s.split(u' '));
        QVERIFY2(outcome.exitCode == 0, outcome.err.constData());
        const auto figures = test::figuresOf(outcome);
        QVERIFY(figures[u"log.first_kib"_s] > 2 && figures[u"log.first_kib"_s] < 64);
        QCOMPARE_LT(figures[u"recovery.daily_mib"_s], figures[u"recovery.first_mib"_s] / 3);
    }

    /// The suite fails unless each search finds as many messages as the builder wrote.
    void theSearchAndTheWindowAreMeasuredOnAProfileThatItHasBuilt() {
        const test::Outcome outcome =
            test::runBench(u"client --json --parts search,window,rich,idle --percent 2"_s.split(u' '));
        QVERIFY2(outcome.exitCode == 0, outcome.err.constData());
        const auto figures = test::figuresOf(outcome);
        QCOMPARE_GE(figures[u"gui.switch_ms"_s], figures[u"gui.switch_median_ms"_s]);
        QVERIFY(figures[u"gui.start_ms"_s] > 0 && figures[u"gui.frame_ms"_s] > 0 &&
                figures[u"search.first_ms"_s] > 0);
        // Neither bytes nor gibibytes.
        QVERIFY(figures[u"gui.rss_mib"_s] > 16 && figures[u"gui.rss_mib"_s] < 4096);
        QVERIFY(figures[u"search.all_ms"_s] >= figures[u"search.first_ms"_s]);
        QVERIFY(figures[u"search.index_share"_s] > 0 && figures[u"search.index_share"_s] < 0.5);
        QVERIFY(figures[u"gui.rich_frame_ms"_s] > 0);
        QVERIFY(figures.contains(u"gui.idle_online_cpu_percent"_s));
    }
};

QTEST_GUILESS_MAIN(ClientBenchTest)
#include "client_bench_test.moc"
