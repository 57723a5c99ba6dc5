#include "tests/support/cli.h"
#include "tests/support/server_process.h"

#include <QDir>
#include <QTest>

namespace sotto::test {
namespace {

QProcessEnvironment environmentWith(const QString& name, const QString& value) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.remove(u"SOTTO_CRYPTO"_s);
    environment.insert(name, value);
    return environment;
}

void force(Cli& cli, const QString& library) {
    cli.environment.insert(u"SOTTO_CRYPTO"_s, library);
}

} // namespace

/// The choice of back end, as the users of the programs meet it.
class BackEndsTest : public QObject {
    Q_OBJECT

    void addCommands() {
        const QString folder = m_folder.filePath(u"untouched"_s);
        QTest::addColumn<QStringList>("arguments");
        QTest::newRow("sotto-server")
            << QStringList{u"run"_s, u"--data"_s, folder, u"--listen"_s, u"127.0.0.1:0"_s};
        QTest::newRow("sotto-cli") << QStringList{u"--profile"_s, folder, u"users"_s};
        QTest::newRow("sotto-bench") << QStringList{u"crypto"_s};
    }

    static QString program() { return QString::fromLatin1(QTest::currentDataTag()); }

    QTemporaryDir m_folder;

private Q_SLOTS:
    void clientsOnDifferentLibrariesTalkAndOpenEachOthersProfiles() {
        ServerProcess server;
        QVERIFY(server.start());
        Cli ana(u"ana"_s);
        Cli ben(u"ben"_s);
        force(ana, u"mbedtls"_s);
        force(ben, u"openssl"_s);
        QVERIFY(ana.join(server.invite()));
        QVERIFY(ben.join(server.invite()));
        QVERIFY(ana.befriend(ben));
        const QStringList texts{u"from mbedTLS"_s, u"from OpenSSL"_s, u"sent before the swap"_s,
                                u"after the swap"_s};
        QVERIFY(ana.send(ben, texts[0]));
        QCOMPARE(ben.receive(), QStringList{texts[0]});
        QVERIFY(ben.send(ana, texts[1]));
        QCOMPARE(ana.receive(), QStringList{texts[1]});
        QVERIFY(ana.send(ben, texts[2]));

        force(ana, u"openssl"_s);
        force(ben, u"mbedtls"_s);
        QCOMPARE(ben.receive(), QStringList{texts[2]});
        QVERIFY(ben.send(ana, texts[3]));
        QCOMPARE(ana.receive(), QStringList{texts[3]});
        QCOMPARE(ana.history(ben), texts);
        QCOMPARE(ben.history(ana), texts);
    }

    void versionSaysWhichLibraryDoesWhat_data() { addCommands(); }

    void versionSaysWhichLibraryDoesWhat() {
        const auto version = [](const QString& library) {
            return Program(program(), {u"--version"_s}, environmentWith(u"SOTTO_CRYPTO"_s, library))
                .finish()
                .out;
        };
        QVERIFY(version({}).contains("X25519: OpenSSL 3"));
        QVERIFY(version({}).contains("Random bytes: mbedTLS"));
        QVERIFY(version(u"mbedtls"_s).contains("X25519: mbedTLS"));
        QVERIFY(version(u"openssl"_s).contains("Random bytes: OpenSSL"));
    }

    void anUnknownLibraryStopsTheProgram_data() { addCommands(); }

    void anUnknownLibraryStopsTheProgram() {
        QFETCH(const QStringList, arguments);
        const Outcome outcome =
            Program(program(), arguments, environmentWith(u"SOTTO_CRYPTO"_s, u"sodium"_s)).finish();
        QVERIFY(outcome.failedWith(1, u"mbedtls or openssl"_s));
    }

    void aFailedSelfTestStopsTheProgram_data() { addCommands(); }

    void aFailedSelfTestStopsTheProgram() {
        QFETCH(const QStringList, arguments);
        // As on a machine that is set to FIPS mode and lacks the module: OpenSSL then has no algorithms.
        QFile configuration(m_folder.filePath(u"openssl.cnf"_s));
        QVERIFY(configuration.open(QIODevice::WriteOnly));
        configuration.write(
            "openssl_conf = main\n[main]\nalg_section = all\n[all]\ndefault_properties = missing=yes\n");
        configuration.close();
        const Outcome outcome =
            Program(program(), arguments, environmentWith(u"OPENSSL_CONF"_s, configuration.fileName()))
                .finish();
        QVERIFY(outcome.failedWith(1, u"failed the start-up self-test"_s));
        QVERIFY(!QDir(m_folder.path()).exists(u"untouched"_s));
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::BackEndsTest)
#include "back_ends_test.moc"
