#include "tests/profiling/bench_run.h"

#include <QTest>

using namespace sotto;

class ClientBenchTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theClientSuiteGivesItsFigures() {
        const test::Outcome outcome =
            test::runBench({u"client"_s, u"--json"_s, u"--percent=1"_s, u"--parts=group,file,backlog"_s});
        QVERIFY2(outcome.exitCode == 0, outcome.err.constData());
        const auto figures = test::figuresOf(outcome);
        for (const QString& name : {u"group.send_ms"_s, u"file.mib_per_s"_s, u"file.save.of_tls_pipe"_s,
                                    u"backlog.receive.peak_mib"_s})
            QVERIFY2(figures[name] > 0, qPrintable(name));
    }

    /// The suite fails unless each search finds as many messages as the builder wrote.
    void theSearchAndTheWindowAreMeasuredOnAProfileThatItHasBuilt() {
        const test::Outcome outcome =
            test::runBench(u"client --json --parts search,window,idle --percent 2"_s.split(u' '));
        QVERIFY2(outcome.exitCode == 0, outcome.err.constData());
        const auto figures = test::figuresOf(outcome);
        for (const QString& name : {u"search.first_ms"_s, u"gui.start_ms"_s, u"gui.rss_mib"_s,
                                    u"gui.switch_ms"_s, u"gui.frame_ms"_s})
            QVERIFY2(figures[name] > 0, qPrintable(name));
        QVERIFY(figures[u"search.all_ms"_s] >= figures[u"search.first_ms"_s]);
        QVERIFY(figures.contains(u"gui.idle_online_cpu_percent"_s));
    }
};

QTEST_GUILESS_MAIN(ClientBenchTest)
#include "client_bench_test.moc"
