#include "tests/profiling/bench_run.h"

#include <QTest>

using namespace sotto;

class ClientBenchTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theClientSuiteGivesItsFigures() {
        const test::Outcome outcome =
            test::runBench({u"client"_s, u"--json"_s, u"--percent=1"_s, u"--parts=group,file"_s});
        QVERIFY2(outcome.exitCode == 0, outcome.err.constData());
        const auto figures = test::figuresOf(outcome);
        for (const QString& name : {u"group.send_ms"_s, u"file.mib_per_s"_s, u"file.save.of_tls_pipe"_s})
            QVERIFY2(figures[name] > 0, qPrintable(name));
    }
};

QTEST_GUILESS_MAIN(ClientBenchTest)
#include "client_bench_test.moc"
