#include "common/crypto/gcm_utils.h"
#include "profiling/callgrind/budgets.h"
#include "profiling/callgrind/profile.h"
#include "profiling/callgrind/stream_baseline.h"
#include "profiling/harness/suite.h"
#include "profiling/harness/timing.h"
#include "profiling/specimens/channel_pair.h"
#include "tests/common/crypto/seeded_random.h"
#include "tests/profiling/bench_run.h"

#include <QTemporaryDir>
#include <QTest>

namespace sotto::bench {

class BenchTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theStreamBaselineGivesTheSameBytes() {
        for (const crypto::Library library : {crypto::Library::MbedTls, crypto::Library::OpenSsl}) {
            const crypto::Provider provider = *crypto::Provider::create(library);
            const crypto::Provider forInPlace = provider.withRandom(crypto::seededRandom(1));
            const crypto::Provider forStream = provider.withRandom(crypto::seededRandom(1));
            const auto key = provider.randomId<crypto::Digest>();
            crypto::GcmUtils utils(forInPlace, crypto::Workload::Messages);
            const auto gcm = forStream.gcm(crypto::Workload::Messages);
            utils.setKey(key.bytes);
            gcm->setKey(key.bytes);
            for (const qsizetype size : {0, 1, 16, 100, 257, 70'000}) {
                QByteArray plaintext(size, '\0');
                provider.random(mutableBytes(plaintext));
                QCOMPARE(encryptAndTagByStream(forStream, *gcm, plaintext, "header"),
                         utils.encryptAndTag(plaintext, "header"));
            }
        }
    }

    void theSampleTextHasTheSizeThatFiguresClaim() { QCOMPARE(sampleText().size(), 100); }

    void aSlowRoundDoesNotMoveASpeedup() {
        QCOMPARE(speedup({10, 50, 10}, {30, 150, 90}), 3.0);
        QCOMPARE(median({9, 1, 5}), 5.0);
        QCOMPARE(percentile({9, 1, 5}, 1), 9.0);
    }

    void aProfileSeparatesOwnCodeFromCallees() {
        const Profile profile = Profile::parse(uR"(desc: Trigger: Client Request: some.ir
ob=/build/sotto-bench
fn=outer
10 5
cfn=inner
calls=1 20
+1 107
fn=inner
20 7
cob=/lib/libQt6Core.so.6
cfn=allocate
calls=2 0
* 40
cob=/lib/libcrypto.so.3
cfn=seal
calls=1 0
-1 60
ob=/lib/libQt6Core.so.6
fn=allocate
0 20
cob=/lib/libc.so.6
cfn=malloc
calls=2 0
0 20
ob=/lib/libcrypto.so.3
fn=seal
0 50
cob=/lib/libc.so.6
cfn=malloc
calls=1 0
0 10
ob=/lib/libc.so.6
fn=malloc
0 30
totals: 112
)"_s,
                                               u"sotto-bench"_s);
        QCOMPARE(profile.trigger, "some.ir"_L1);
        QCOMPARE(profile.instructions, 112);
        QCOMPARE(profile.ownAllocations, 2);
        QStringList callees;
        for (const auto& [name, instructions] : profile.callees)
            callees << name + u' ' + QString::number(instructions);
        QCOMPARE(callees, (QStringList{u"seal 60"_s, u"allocate 40"_s, u"(Sotto's own code) 12"_s}));
    }

    void aBudgetAllowsNoiseAndNothingElse() {
        const QTemporaryDir folder;
        const QString path = folder.filePath(u"budgets.json"_s);
        Budgets(path).record(u"gcc"_s, {{u"a.ir"_s, 1000}});
        Budgets(path).record(u"clang"_s, {{u"a.ir"_s, 2000}});
        const Budgets budgets(path);
        QVERIFY_THROWS_NO_EXCEPTION(budgets.check(u"gcc"_s, {{u"a.ir"_s, 1050}}));
        QVERIFY_THROWS_NO_EXCEPTION(budgets.check(u"clang"_s, {{u"a.ir"_s, 2000}}));
        QVERIFY_THROWS_EXCEPTION(Failure, budgets.check(u"gcc"_s, {{u"a.ir"_s, 1100}}));
        QVERIFY_THROWS_EXCEPTION(Failure, budgets.check(u"gcc"_s, {{u"unrecorded.ir"_s, 1}}));
        QVERIFY_THROWS_EXCEPTION(Failure, budgets.check(u"msvc"_s, {}));
    }

    void helpListsTheSuitesAndTheirOptions() {
        const test::Outcome overview = test::runBench({u"--help"_s});
        QCOMPARE(overview.exitCode, 0);
        QVERIFY(overview.out.contains("callgrind") && overview.out.contains("crypto"));
        QVERIFY(test::runBench({u"callgrind"_s, u"--help"_s}).out.contains("--record"));
    }

    void wrongUsageGetsOneLine_data() {
        QTest::addColumn<QString>("cause");
        QTest::newRow("") << "exactly one suite";
        QTest::newRow("crypto callgrind") << "exactly one suite";
        QTest::newRow("cyrpto") << "no suite 'cyrpto'";
        QTest::newRow("crypto --calls 5") << "calls";
        QTest::newRow("crypto --only nothing") << "no part 'nothing'";
        QTest::newRow("callgrind --calls 0") << "from 1 to";
        QTest::newRow("callgrind --only nothing") << "No figure starts with";
    }

    void wrongUsageGetsOneLine() {
        QFETCH(const QString, cause);
        QVERIFY(test::runBench(QString::fromLatin1(QTest::currentDataTag()).split(u' ', Qt::SkipEmptyParts))
                    .failedWith(2, cause));
    }

    void theCryptoSuiteGivesItsFigures_data() {
        QTest::addColumn<QString>("names");
        QTest::newRow("primitives") << "gcm_seal.mbedtls.16 gcm_open.openssl.1048576 hmac.openssl.per_byte";
        QTest::newRow("bulk") << "bulk.fraction_of_openssl";
        QTest::newRow("rsa") << "rsa2048.generate.mbedtls rsa3072.sign.openssl rsa4096.unwrap.mbedtls";
        QTest::newRow("agreement") << "x25519.agree.mbedtls handshake.respond.openssl";
        QString channel = u"channel.one_way.sotto channel.ping_pong.sotto_mbedtls"_s;
#ifdef SOTTO_SIGNAL_VERSION
        channel += " channel.one_way.speedup channel.ping_pong.speedup"_L1;
#endif
#ifdef SOTTO_OLM_VERSION
        channel += " channel.one_way.libolm channel.ping_pong.speedup_olm"_L1;
#endif
        QTest::newRow("channel") << channel;
    }

    void theCryptoSuiteGivesItsFigures() {
        QFETCH(const QString, names);
        const test::Outcome outcome =
            test::runBench({u"crypto"_s, u"--json"_s, u"--milliseconds=1"_s, u"--rsa-keys=1"_s,
                            "--only="_L1 + QLatin1StringView(QTest::currentDataTag())});
        QVERIFY2(outcome.exitCode == 0, outcome.err.constData());
        const auto figures = test::figuresOf(outcome);
        QCOMPARE(figures.size(), outcome.out.count('\n'));
        for (const QString& name : names.split(u' '))
            QVERIFY2(figures[name] > 0, qPrintable(name));
        // Each figure belongs to the work that it names: the first of these takes many times the second.
        for (const auto& [larger, smaller] : {std::pair("gcm_seal.mbedtls.1048576", "gcm_seal.mbedtls.16"),
                                              {"gcm_open.openssl.1048576", "gcm_open.openssl.16"},
                                              {"rsa4096.unwrap.mbedtls", "rsa2048.unwrap.openssl"},
                                              {"handshake.respond.openssl", "x25519.agree.openssl"}}) {
            if (figures.contains(QString::fromLatin1(larger)))
                QCOMPARE_GT(figures[QString::fromLatin1(larger)], 4 * figures[QString::fromLatin1(smaller)]);
        }
    }
};

} // namespace sotto::bench

QTEST_GUILESS_MAIN(sotto::bench::BenchTest)
#include "bench_test.moc"
