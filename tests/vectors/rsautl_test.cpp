#include "tests/support/program.h"

#include <QDir>
#include <QTest>

namespace sotto::test {

class RsautlVectorsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void readsWhatRsautlWrote() {
        const QDir vectors(QStringLiteral(SOTTO_VECTORS "/rsautl"));
        const QFileInfoList samples = vectors.entryInfoList({u"*.rsaenc"_s, u"*.rsaencmt"_s});
        QVERIFY(samples.size() >= 6);
        for (const QFileInfo& file : samples) {
            const Outcome outcome =
                Program(u"sotto-rsa"_s, {u"decrypt"_s, u"--legacy"_s, u"-i"_s, file.filePath(), u"-k"_s,
                                         vectors.filePath(u"throwaway-private-2048.pem"_s)})
                    .finish();
            QCOMPARE(outcome.exitCode, 0);
            QFile plain(vectors.filePath(file.baseName() + ".bin"_L1));
            QVERIFY(plain.open(QIODevice::ReadOnly));
            QCOMPARE(outcome.out, plain.readAll());
            QVERIFY(outcome.err.contains("not authenticated"));
        }
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::RsautlVectorsTest)
#include "rsautl_test.moc"
