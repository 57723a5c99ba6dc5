#include "profiling/callgrind/budgets.h"
#include "profiling/callgrind/valgrind.h"
#include "tests/profiling/bench_run.h"

#include <QTemporaryDir>
#include <QTest>

namespace sotto::bench {

/// Counts do not depend on the machine's load, so unlike times they can be tested.
class InstructionCountsTest : public QObject {
    Q_OBJECT

    test::Outcome count(const QStringList& options) const {
        return test::runBench(
            QStringList{u"callgrind"_s, u"--json"_s, u"--calls=1000"_s, "--output="_L1 + m_folder.path()} +
            options);
    }

    QTemporaryDir m_folder;
    QString m_toolchain = toolchainOf(*crypto::Provider::fromEnvironment());
    test::Outcome m_outcome;
    Counts m_figures;

private Q_SLOTS:
    void initTestCase() {
        const QString budgets = QStringLiteral(SOTTO_SOURCE_DIR "/profiling/callgrind/budgets.json");
        QVERIFY(QFile::exists(budgets));
        if (!valgrindAvailable())
            QSKIP("Valgrind is not installed");
        if (!Budgets(budgets).covers(m_toolchain))
            QSKIP(qPrintable("No budgets are recorded for "_L1 + m_toolchain));
        m_outcome = count({"--check="_L1 + budgets});
        m_figures = test::figuresOf(m_outcome);
    }

    void noCountIsOverItsBudget() { QVERIFY2(m_outcome.exitCode == 0, m_outcome.err.constData()); }

    /// Recording new budgets does not move these.
    void targetsHold_data() {
        QTest::addColumn<double>("lowest");
        QTest::addColumn<double>("highest");
        for (const char* name : {"encrypt_and_tag", "encrypt_and_tag.mbedtls"}) {
            QTest::addRow("%s.ir", name) << 1.0 << 11'000.0;
            QTest::addRow("%s.fraction_of_stream", name) << 0.01 << 1.0 / 3;
            QTest::addRow("%s.allocations", name) << 1.0 << 1.0;
        }
        QTest::newRow("channel.openssl.encrypt.ir") << 1.0 << 34'127.0;
        QTest::newRow("channel.openssl.decrypt.ir") << 1.0 << 24'620.0;
        QTest::newRow("message.parse.ir") << 1.0 << 8000.0;
        for (const auto& [name, highest] :
             {std::pair("list", 5558.0), {"first_list", 5558.0}, {"register", 1533.0}, {"remove", 1338.0}}) {
            QTest::addRow("registry.%s.ir", name) << 1.0 << highest;
            QTest::addRow("registry.%s.growth", name) << 0.8 << 1.2;
        }
    }

    void targetsHold() {
        QFETCH(const double, lowest);
        QFETCH(const double, highest);
        const double figure = m_figures.value(QString::fromLatin1(QTest::currentDataTag()));
        QVERIFY2(figure >= lowest && figure <= highest, qPrintable(QString::number(figure)));
    }

    void aFigureAgreesWithTheTotalInItsProfile() {
        QFile profile(m_folder.filePath(u"callgrind.out.channel.decrypt.ir"_s));
        QVERIFY(profile.open(QIODevice::ReadOnly));
        const QString text = QString::fromUtf8(profile.readAll());
        QVERIFY(text.contains("fn=sotto::e2ee::Channel::decrypt("_L1));
        QVERIFY(!text.contains("fn=sotto::e2ee::Channel::encryptMessage("_L1));
        const double total = text.section("totals:"_L1, -1).trimmed().toDouble();
        QCOMPARE(m_figures.value(u"channel.decrypt.ir"_s), std::round(total / 1000));
    }

    void aCountPastItsBudgetFailsTheRun() {
        const QString name = u"channel.encrypt.ir"_s;
        const QString tight = m_folder.filePath(u"tight.json"_s);
        Budgets(tight).record(m_toolchain, {{name, m_figures.value(name) * 0.85}});
        const test::Outcome outcome = count({"--only="_L1 + name, "--check="_L1 + tight});
        QCOMPARE(outcome.exitCode, 1);
        QVERIFY2(outcome.err.startsWith("Over budget: channel.encrypt.ir"), outcome.err.constData());
    }
};

} // namespace sotto::bench

QTEST_GUILESS_MAIN(sotto::bench::InstructionCountsTest)
#include "instruction_counts_test.moc"
