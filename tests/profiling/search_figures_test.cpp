#include "tests/profiling/bench_run.h"

#include <QTest>

namespace sotto::test {

class SearchFiguresTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    /// The suite fails unless each search finds as many messages as the builder wrote.
    void searchesAProfileThatItHasBuilt() {
        const Outcome outcome = runBench(u"client --json --parts search --percent 3"_s.split(u' '));
        QCOMPARE(outcome.exitCode, 0);
        const QMap<QString, double> figures = figuresOf(outcome);
        QVERIFY(figures.value(u"search.first_ms"_s) > 0);
        QVERIFY(figures.value(u"search.all_ms"_s) >= figures.value(u"search.first_ms"_s));
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::SearchFiguresTest)
#include "search_figures_test.moc"
