#include "tests/profiling/bench_run.h"
#include "tests/support/program.h"

#include <QTest>
#include <QThread>

namespace sotto::test {

class RelayBenchTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theBenchmarkReportsEveryTarget() {
        const Outcome outcome =
            Program(u"sotto-bench"_s, {u"relay"_s, u"--json"_s, u"--ms"_s, u"100"_s, u"--percent"_s, u"1"_s})
                .finish();
        QVERIFY2(outcome.exitCode == 0, outcome.err.constData());
        for (const char* name :
             {"messages_per_s", "p99_ms", "kib_per_connection", "idle_slowdown", "login_cpu_ms"})
            QVERIFY2(outcome.values(u"name"_s).contains(u"relay."_s + QLatin1StringView(name)), name);
        const auto figures = figuresOf(outcome);
        QCOMPARE_GE(figures[u"relay.p99_ms"_s], figures[u"relay.p50_ms"_s]);
        QCOMPARE_GT(figures[u"room.deliveries_per_s"_s], 0);
        QCOMPARE_LE(figures[u"room.deliveries_per_s.low"_s], figures[u"room.deliveries_per_s.high"_s]);
        // The server cannot have used more than all cores.
        QCOMPARE_LT(figures[u"relay.messages_per_s"_s] * figures[u"relay.cpu_us"_s],
                    2e6 * QThread::idealThreadCount());
    }

    void theClusterBenchmarkReportsEveryTarget() {
        const Outcome outcome =
            Program(u"sotto-bench"_s,
                    u"relay --json --nodes 2 --phases speed,room,files --ms 200 --percent 1"_s.split(u' '))
                .finish();
        QVERIFY2(outcome.exitCode == 0, outcome.err.constData());
        for (const char* name : {"messages_per_s", "p99_ms", "node_cpu_us", "postgres_cpu_us", "nats_cpu_us",
                                 "upload.mib_per_s"}) {
            const qsizetype row = outcome.values(u"name"_s).indexOf(u"relay."_s + QLatin1StringView(name));
            QVERIFY2(outcome.values(u"value"_s).value(row).toDouble() > 0, name);
        }
        const auto figures = figuresOf(outcome);
        QCOMPARE_GE(figures[u"relay.p99_ms"_s], figures[u"relay.p50_ms"_s]);
        QCOMPARE_GT(figures[u"room.delivery.node_cpu_us"_s], 0);
        QVERIFY(agree(figures[u"relay.cpu_us"_s], figures[u"relay.node_cpu_us"_s] +
                                                      figures[u"relay.postgres_cpu_us"_s] +
                                                      figures[u"relay.nats_cpu_us"_s]));
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::RelayBenchTest)
#include "relay_test.moc"
