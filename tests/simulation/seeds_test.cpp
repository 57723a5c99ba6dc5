#include "common/base/literals.h"
#include "tests/simulation/world/run.h"
#include "tests/simulation/world/virtual_time.h"

#include <QTest>

using namespace sotto;
using namespace sotto::simulation;

/// SOTTO_SEEDS=FIRST-LAST plays other seeds than the quick set, and SOTTO_SEEDS=SEED narrates one.
class SeedsTest : public QObject {
    Q_OBJECT

    const QStringList m_range = qEnvironmentVariable("SOTTO_SEEDS", u"1-100"_s).split(u'-');
    const quint64 m_first = m_range.first().toULongLong();
    const quint64 m_last = m_range.last().toULongLong();
    QMap<quint64, std::size_t> m_fingerprints;
    QMap<QString, int> m_tally;

public:
    static void initMain() { VirtualTime::install(); }

private Q_SLOTS:
    void initTestCase() {
        QVERIFY2(m_first > 0 && m_first <= m_last, "SOTTO_SEEDS is not SEED or FIRST-LAST.");
    }

    void everyInvariantHolds_data() {
        QTest::addColumn<quint64>("seed");
        for (quint64 seed = m_first; seed <= m_last; ++seed)
            QTest::addRow("seed %llu", seed) << seed;
    }

    void everyInvariantHolds() {
        QFETCH(const quint64, seed);
        const Outcome outcome = play(seed, m_range.size() == 1);
        m_fingerprints.insert(seed, outcome.fingerprint);
        for (const auto& [what, count] : outcome.tally.asKeyValueRange())
            m_tally[what] += count;
        QVERIFY2(outcome.faults.isEmpty(), qPrintable(outcome.faults.join("; "_L1)));
    }

    void theSameSeedGivesTheSameRun() {
        QVERIFY(!m_fingerprints.isEmpty());
        for (const quint64 seed : m_fingerprints.keys().mid(0, 8))
            QCOMPARE(play(seed, false).fingerprint, m_fingerprints[seed]);
        QVERIFY(play(m_last + 1, false).fingerprint != m_fingerprints.last());
    }

    void everyKindOfMishapStruck() {
        if (m_fingerprints.size() < 100)
            QSKIP("That takes 100 seeds.");
        for (const auto& [what, count] : m_tally.asKeyValueRange())
            qInfo("%7d %s", count, qPrintable(what));
        for (const char* what : {"loses its connection",
                                 "has a slow connection",
                                 "is killed",
                                 "is killed between two writes",
                                 "finds its disk full",
                                 "has its clock set",
                                 "has a clock that is years off",
                                 "is put back",
                                 "is restored",
                                 "recovers",
                                 "misses an envelope",
                                 "gets an envelope twice",
                                 "gets an envelope out of turn",
                                 "gets a damaged envelope",
                                 "is enrolled",
                                 "is upgraded from 0.1",
                                 "finds that it was unlinked",
                                 "lets mail expire",
                                 "keeps mail for months",
                                 "has small mailboxes",
                                 "removes from the server",
                                 "restores a backup",
                                 "sends a file",
                                 "sets a timer"})
            QVERIFY2(m_tally.contains(QLatin1StringView(what)), what);
    }
};

QTEST_GUILESS_MAIN(SeedsTest)
#include "seeds_test.moc"
