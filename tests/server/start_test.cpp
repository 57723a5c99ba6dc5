#include "server/setup/config.h"
#include "tests/server/support/office.h"

#include <QDirIterator>
#include <QTcpServer>
#include <QTcpSocket>
#include <QTemporaryFile>
#include <QTest>
#include <QThread>

namespace sotto::test {

class StartTest : public QObject {
    Q_OBJECT

    static Outcome runServer(const QStringList& arguments) {
        return Program(u"sotto-server"_s, arguments).finish();
    }

    static Result<server::Config> configFrom(const QByteArray& text) {
        QTemporaryFile file;
        if (!file.open() || file.write(text) != text.size() || !file.flush())
            return ErrorCode::Storage;
        return server::Config::load(file.fileName());
    }

private Q_SLOTS:
    void aPortOrFolderInUseChangesNothing() {
        const Office office;
        const QString fresh = office.scratchFile(u"new"_s);
        const QString taken = office.server.address();
        QVERIFY(runServer({u"run"_s, u"--data"_s, fresh, u"--listen"_s, taken})
                    .failedWith(1, u"already in use"_s));
        QVERIFY(
            runServer({u"run"_s, u"--data"_s, fresh, u"--listen"_s, u"127.0.0.1:0"_s, u"--metrics"_s, taken})
                .failedWith(1, u"--metrics"_s));
        QVERIFY(runServer({u"invite"_s, u"--data"_s, fresh}).failedWith(1, u"No server has run"_s));
        QVERIFY(!QFile::exists(fresh));

        QVERIFY(office.server.admin({u"run"_s, u"--listen"_s, u"127.0.0.1:0"_s})
                    .failedWith(1, u"in use by another"_s));
        QCOMPARE(office.invite().server.port, office.server.port());
        QVERIFY(office.status().value("running"_L1).toBool());
    }

    void anOpenPortMeansThatInvitesWork() {
        ServerProcess earlier;
        QVERIFY(earlier.start());
        earlier.stop();
        const QTemporaryDir folder;
        const Program running(u"sotto-server"_s,
                              {u"run"_s, u"--data"_s, folder.path(), u"--listen"_s, earlier.address()});
        QTcpSocket probe;
        for (const QDeadlineTimer patience(20s); !patience.hasExpired(); QThread::msleep(1)) {
            probe.connectToHost(QHostAddress::LocalHost, earlier.port());
            if (probe.waitForConnected())
                break;
        }
        QCOMPARE(runServer({u"invite"_s, u"--data"_s, folder.path()}).exitCode, 0);
    }

    void usesAPrivateFolderOfItsOwnByDefault() {
        if (QFile::exists(u"/var/lib/sotto-server"_s))
            QSKIP("this machine runs the service, whose folder is the default");
        const QTemporaryDir home;
        // Longer than the address of a Unix socket can be.
        const QString base = home.filePath(QString(120, u'x') + u"/daten ü"_s);
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert(u"XDG_DATA_HOME"_s, base);
        environment.insert(u"JOURNAL_STREAM"_s, u"1:1"_s);
        Program running(u"sotto-server"_s, {u"run"_s, u"--listen"_s, u"localhost:0"_s}, environment);
        QVERIFY(running.waitForOutput("listening on 127.0.0.1:"));
        const Outcome status = Program(u"sotto-server"_s, {u"status"_s, u"--json"_s}, environment).finish();
        QCOMPARE(status.values(u"data"_s), QStringList{base + u"/sotto-server"_s});
        QCOMPARE(status.values(u"running"_s), QStringList{u"true"_s});

        int seen = 0;
        for (QDirIterator all(base, QDir::AllEntries | QDir::System | QDir::NoDotAndDotDot,
                              QDirIterator::Subdirectories);
             all.hasNext(); ++seen)
            QCOMPARE(QFile::permissions(all.next()).toInt() & 0x77, 0);
        QCOMPARE_GE(seen, 3);
        QVERIFY(running.terminate().err.startsWith("<6>data in "));
    }

    void servesIpv6() {
        if (!QTcpServer().listen(QHostAddress::LocalHostIPv6))
            QSKIP("this machine has no IPv6 loopback");
        const QTemporaryDir folder;
        Program running(u"sotto-server"_s,
                        {u"run"_s, u"--data"_s, folder.path(), u"--listen"_s, u"[::1]:0"_s});
        QVERIFY(running.waitForOutput("listening on [::1]:"));
        const auto link = protocol::InviteLink::parse(
            QString::fromUtf8(runServer({u"invite"_s, u"--data"_s, folder.path()}).out));
        QCOMPARE(link->server.host, u"::1"_s);
        RawClient client(link->server.port, {}, bench::Loopback::V6);
        client.hello();
        QCOMPARE(errorOf(client.ask(protocol::op::Join, newPerson(u"ana"_s).joinRequest(*link).toJson())),
                 QString());
    }

    void refusesForeignDataUntouched() {
        const QTemporaryDir folder;
        QFile file(folder.filePath(u"server.db"_s));
        QVERIFY(file.open(QIODevice::WriteOnly) && file.write(QByteArray(5000, 'x')) > 0 && file.flush());
        QVERIFY(runServer({u"run"_s, u"--data"_s, folder.path(), u"--listen"_s, u"127.0.0.1:0"_s})
                    .failedWith(1, u"damaged"_s));
        QCOMPARE(contentsOf(folder.path()), QByteArray(5000, 'x'));
    }

    void wrongUsageGetsOneLine_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* line, const char* cause) {
            QTest::newRow(line) << QString::fromLatin1(line) << QString::fromLatin1(cause);
        };
        row("--json", "No command");
        row("serve", "no command \"serve\"");
        row("\x1b[2J", "no command");
        row("users --colour", "colour");
        row("users --uses 3", "does not take --uses");
        row("remove", "one NAME");
        row("status now", "options only");
        row("revoke sotto://cut", "neither");
        row("run --listen 127.0.0.1:99999", "--listen cannot be");
        row("run --listen 7468", "--listen cannot be");
        row("invite --host 0.0.0.0", "--host cannot be");
        row("invite --uses 0", "--uses");
        row("invite --expires 7", "--expires");
        row("invite --expires 99999999999999999d", "--expires");
        row("invite --host https://example.org/", "--host");
    }

    void wrongUsageGetsOneLine() {
        QFETCH(const QString, line);
        QFETCH(const QString, cause);
        const ServerProcess server;
        const Outcome outcome = server.admin(line.split(u' '));
        QVERIFY(outcome.failedWith(2, cause));
        QVERIFY(!outcome.err.contains('\x1b'));
        QVERIFY(!QFile::exists(server.dataPath()));
    }

    void readsAConfigAsPeopleSaveIt_data() {
        QTest::addColumn<QByteArray>("text");
        const QByteArray clean = "host = chat.example.org\nretention = 30d\nmailbox_share = 2G\n";
        QTest::newRow("clean") << clean;
        QTest::newRow("Windows") << "\xef\xbb\xbf" + QByteArray(clean).replace("\n", "\r\n");
        QTest::newRow("a comment in Windows-1252") << "# M\xfcller\n" + clean;
        QTest::newRow("by hand") << "# ours\n\n  Host=\"chat.example.org\"\t# moved\nretention\t=\xc2\xa0"
                                    "720 H\nmailbox_share = '2 GiB'"_ba;
    }

    void readsAConfigAsPeopleSaveIt() {
        QFETCH(const QByteArray, text);
        const auto config = configFrom(text);
        QVERIFY2(config, qPrintable(config ? QString() : config.error().detail));
        QCOMPARE(config->host.value_or(protocol::ServerAddress()).host, u"chat.example.org"_s);
        QCOMPARE(config->policy.retention, std::chrono::days(30));
        QCOMPARE(config->policy.quota.inOneMailbox, 2 * server::GiB);
    }

    void namesTheLineOfAMistake_data() {
        QTest::addColumn<QByteArray>("line");
        QTest::addColumn<QString>("cause");
        QTest::newRow("typo") << "retension = 3d"_ba << u"there is no setting \"retension\""_s;
        QTest::newRow("no equals sign") << "retention: 3d"_ba << u"this is not a setting"_s;
        QTest::newRow("curly quotes") << "host = “chat.example.org”"_ba << u"host cannot be"_s;
        QTest::newRow("Windows-1252") << "host = z\xfcrich.example"_ba << u"this is not UTF-8"_s;
        QTest::newRow("UTF-16") << "h\0o\0s\0t\0"_ba << u"this is not UTF-8"_s;
        QTest::newRow("no unit") << "retention = 30"_ba << u"retention cannot be \"30\""_s;
        QTest::newRow("no time") << "retention = 0d"_ba << u"retention cannot be"_s;
        QTest::newRow("too small") << "sender_quota = 1023K"_ba << u"sender_quota cannot be"_s;
        QTest::newRow("separator") << "max_connections = 1,000"_ba << u"max_connections cannot be"_s;
        QTest::newRow("twice") << "mailbox_share = 2M"_ba << u"mailbox_share is set twice"_s;
    }

    void namesTheLineOfAMistake() {
        QFETCH(const QByteArray, line);
        QFETCH(const QString, cause);
        const QTemporaryDir folder;
        QFile file(folder.filePath(u"server.conf"_s));
        QVERIFY(file.open(QIODevice::WriteOnly) && file.write("# ours\nmailbox_share = 1M\n" + line) > 0 &&
                file.flush());
        QVERIFY(runServer({u"run"_s, u"--data"_s, folder.path(), u"--listen"_s, u"127.0.0.1:0"_s})
                    .failedWith(1, u"server.conf, line 3: "_s + cause));
        QVERIFY(!QFile::exists(folder.filePath(u"server.db"_s)));
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::StartTest)
#include "start_test.moc"
