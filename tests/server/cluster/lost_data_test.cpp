// A server whose data is gone must not start as a new one.

#include "tests/server/cluster/campus.h"
#include "tests/server/support/blob.h"
#include "tests/support/raw_database.h"

namespace sotto::test {

class LostDataTest : public QObject {
    Q_OBJECT

    Services m_services;

    static void checkThatAllCommandsRefuse(const Office& office) {
        const QStringList lines{u"run --listen 127.0.0.1:0"_s,
                                u"invite"_s,
                                u"invites"_s,
                                u"revoke 1"_s,
                                u"users"_s,
                                u"remove ana"_s,
                                u"kept-files"_s,
                                u"delete-files all"_s,
                                u"status"_s,
                                u"check"_s,
                                u"repair"_s,
                                u"backup "_s + office.scratchFile(u"second"_s)};
        for (const QString& line : lines) {
            const Outcome outcome = office.server.admin(line.split(u' '));
            QVERIFY2(outcome.exitCode == 1 && (outcome.out + outcome.err).contains("sotto-server restore"),
                     qPrintable(line + u": "_s + QString::fromUtf8(outcome.out + outcome.err)));
        }
    }

    /// A member with a file and a message, and a backup of that.
    struct Holdings {
        explicit Holdings(const Office& office)
            : ana(office.member(u"ana"_s)), backup(office.scratchFile(u"backup"_s)) {
            RawClient client = office.loggedIn(ana);
            if (post(client, ana, "kept") != SendStatus::Stored || !blob.upload(client).isEmpty() ||
                office.server.admin({u"backup"_s, backup}).exitCode != 0)
                qFatal("the server could not be filled");
        }

        bool areIn(const Office& office) const {
            RawClient client = office.loggedIn(ana);
            return blob.comesBackWhole(client) && office.mailOf(ana) == QByteArrayList{"kept"};
        }

        Person ana;
        Blob blob{{5}};
        QString backup;
    };

    static void remove(const Office& office, const QStringList& patterns) {
        const QDir folder(office.server.dataPath());
        for (const QFileInfo& entry : folder.entryInfoList(patterns, QDir::AllEntries | QDir::System))
            QVERIFY(entry.isDir() ? QDir(entry.filePath()).removeRecursively()
                                  : QFile::remove(entry.filePath()));
    }

private Q_SLOTS:
    void aServerRefusesAndIsRestoredInPlace_data() {
        QTest::addColumn<QString>("deleted");
        QTest::addColumn<int>("cutTo");
        QTest::addColumn<QByteArray>("statement");
        const auto row = [](const char* name, const QString& deleted, int cutTo = -1,
                            const QByteArray& sql = {}) { QTest::newRow(name) << deleted << cutTo << sql; };
        row("cut to nothing", {}, 0);
        row("cut to one byte", {}, 1);
        row("all gone but server.id", u"server.db* files admin.sock"_s);
        row("no certificate", {}, -1, "DELETE FROM settings WHERE name = 'ca_certificate'");
        row("0.1, no settings", u"server.id"_s, -1, "DELETE FROM settings");
        row("0.1, cut to nothing", u"server.id server.db-* files admin.sock"_s, 0);
        row("0.1, only files", u"server.id server.db* admin.sock"_s);
        row("0.1, no tables", u"server.id server.db* files admin.sock"_s, -1, "VACUUM");
    }

    void aServerRefusesAndIsRestoredInPlace() {
        QFETCH(const QString, deleted);
        QFETCH(const int, cutTo);
        QFETCH(const QByteArray, statement);
        Office office;
        const Holdings holdings(office);
        office.server.kill();
        const QString database = office.dataFile(u"server.db"_s);
        if (!deleted.isEmpty())
            remove(office, deleted.split(u' '));
        QVERIFY(cutTo < 0 || QFile::resize(database, cutTo));
        if (!statement.isEmpty())
            runSql(database, statement.constData());
        const auto remains = [&] {
            return std::tuple(QFile::exists(database), QFile(database).size(),
                              QFile(database + u"-wal"_s).size(), contentsOf(office.dataFile(u"files"_s)));
        };
        const auto before = remains();

        checkThatAllCommandsRefuse(office);
        QVERIFY(remains() == before);
        QCOMPARE(office.server.admin({u"restore"_s, holdings.backup}).exitCode, 0);
        QVERIFY(office.server.start());
        QVERIFY(holdings.areIn(office));
    }

    void anotherServersDatabaseIsRefusedUnlessThatIsMeant() {
        Office office;
        Office other;
        const Holdings holdings(office);
        QCOMPARE(office.server.stop().exitCode, 0);
        QCOMPARE(other.server.stop().exitCode, 0);
        remove(office, {u"server.db*"_s});
        QVERIFY(QFile::copy(other.dataFile(u"server.db"_s), office.dataFile(u"server.db"_s)));
        checkThatAllCommandsRefuse(office);
        QVERIFY(QFile::exists(office.dataFile(u"files/"_s + holdings.blob.id.toHex())));
        QVERIFY(office.server.admin({u"restore"_s, holdings.backup}).failedWith(1, u"not empty"_s));
        remove(office, {u"server.id"_s});
        QVERIFY(office.server.start());
    }

    void aNodeRefusesAndIsRestoredInPlace_data() {
        QTest::addColumn<QString>("statement");
        QTest::addColumn<bool>("lastRunByFirstRelease");
        const QString empty = u"DROP SCHEMA public CASCADE; CREATE SCHEMA public"_s;
        QTest::newRow("no tables") << empty << false;
        QTest::newRow("0.1, no tables") << empty << true;
        QTest::newRow("no CA") << u"DELETE FROM settings"_s << false;
    }

    void aNodeRefusesAndIsRestoredInPlace() {
        QFETCH(const QString, statement);
        QFETCH(const bool, lastRunByFirstRelease);
        const QString database = m_services.postgres.createDatabase();
        Office node({}, m_services.urls(database));
        const Holdings holdings(node);
        node.server.kill();
        m_services.postgres.run(database, statement);
        if (lastRunByFirstRelease)
            remove(node, {u"server.id"_s, u"admin.sock"_s});
        const auto countTables = [&] {
            return m_services.postgres.run(database, u"SELECT count(*) FROM pg_tables"_s);
        };
        const QByteArray tables = countTables();

        checkThatAllCommandsRefuse(node);
        QCOMPARE(countTables(), tables);
        QStringList restore{u"restore"_s, holdings.backup};
        if (statement.startsWith("DELETE"_L1)) {
            const QStringList run{u"run"_s, u"--listen"_s, u"127.0.0.1:0"_s};
            QVERIFY(ServerProcess().admin(run + m_services.urls(database)).failedWith(1, u"lost its CA"_s));
            QVERIFY(node.server.admin(restore).failedWith(1, u"Give an empty one"_s));
            restore += m_services.urls(m_services.postgres.createDatabase());
        }
        QCOMPARE(node.server.admin(restore).exitCode, 0);
        QVERIFY(node.server.start());
        QVERIFY(holdings.areIn(node));
    }

    void aNodeRefusesTheCaThatANewNodeMadeInItsEmptiedDatabase() {
        const QString database = m_services.postgres.createDatabase();
        Office node({}, m_services.urls(database));
        node.server.kill();
        m_services.postgres.run(database, u"DROP SCHEMA public CASCADE; CREATE SCHEMA public"_s);
        const Office newcomer({}, m_services.urls(database));
        checkThatAllCommandsRefuse(node);
        QVERIFY(node.server.admin({u"users"_s}).failedWith(1, u"another CA"_s));
    }

    void aFirstStartThatIsKilledStartsAgain_data() {
        QTest::addColumn<bool>("clustered");
        QTest::addColumn<QString>("entry");
        for (const char* entry : {".sotto-partial-*", "server.db", "server.id", "admin.sock"})
            QTest::newRow(entry) << false << QString::fromLatin1(entry);
        QTest::newRow("node") << true << u"server.id"_s;
    }

    /// It is killed as soon as its folder shows that it has come as far as `entry`.
    void aFirstStartThatIsKilledStartsAgain() {
        QFETCH(const bool, clustered);
        QFETCH(const QString, entry);
        const QStringList urls =
            clustered ? m_services.urls(m_services.postgres.createDatabase()) : QStringList();
        ServerProcess server;
        const auto shows = [&](const QStringList& names) {
            return !QDir(server.dataPath())
                        .entryList(names, QDir::AllEntries | QDir::Hidden | QDir::System)
                        .isEmpty();
        };
        Program first(u"sotto-server"_s,
                      QStringList{u"run"_s, u"--listen"_s, u"127.0.0.1:0"_s, u"--data"_s, server.dataPath()} +
                          urls);
        for (const QDeadlineTimer deadline(PatienceMs); !shows({entry, u"admin.sock"_s});)
            QVERIFY(!deadline.hasExpired());
        first.kill();
        QVERIFY(server.start(urls));
        QVERIFY(server.invite().startsWith("sotto://"_L1));
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::LostDataTest)
#include "lost_data_test.moc"
