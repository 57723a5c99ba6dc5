#include "tests/server/support/office.h"

#include <QScopeGuard>
#include <QStandardPaths>
#include <QTest>

#include <future>

namespace sotto::test {

namespace op = protocol::op;

class AdminTest : public QObject {
    Q_OBJECT

    static bool wentBack(const Office& office, const Person& person, const protocol::Mark& mark) {
        return RawClient(office.server.port(), person.credential())
            .logIn({{u"mark"_s, mark.toHex()}})
            .wentBack;
    }

    static bool replaceWithBackup(Office& office, const QString& backup) {
        office.server.kill();
        return QDir(office.server.dataPath()).removeRecursively() &&
               office.server.admin({u"restore"_s, backup}).exitCode == 0 && office.server.start();
    }

private Q_SLOTS:
    void listsUsersRunningOrStopped() {
        Office office;
        office.member(u"ben"_s);
        const RawClient ana = office.listening(office.member(u"ana"_s));
        const Outcome running = office.server.admin({u"users"_s, u"--json"_s});
        QCOMPARE(running.values(u"name"_s), (QStringList{u"ana"_s, u"ben"_s}));
        QCOMPARE(running.values(u"online"_s), (QStringList{u"true"_s, u"false"_s}));
        QCOMPARE(office.status().value("online"_L1).toInt(), 1);

        office.server.kill();
        QCOMPARE(office.server.admin({u"users"_s}).out.simplified(), "ana offline ben offline");
        QCOMPARE(office.status().value("running"_L1), QJsonValue(false));
        QCOMPARE(office.status().value("users"_L1).toInt(), 2);
    }

    void invitesCarryTheRightAddress() {
        using Address = protocol::ServerAddress;
        Office office;
        const quint16 port = office.server.port();
        QCOMPARE(office.invite().server, (Address{u"127.0.0.1"_s, port}));
        QCOMPARE(office.invite({u"--host"_s, u"chat.example.org"_s}).server,
                 (Address{u"chat.example.org"_s, port}));
        office.server.kill();
        const auto whileStopped = office.invite();
        QVERIFY(office.server.start({u"--host"_s, u"[2001:db8::1]:443"_s}));
        QCOMPARE(office.invite().server, (Address{u"2001:db8::1"_s, 443}));
        QCOMPARE(newPerson(u"ana"_s).join(whileStopped), QString());
    }

    void listsAndRevokesInvites() {
        const Office office;
        const auto first = office.invite({u"--uses"_s, u"3"_s, u"--expires"_s, u"2h"_s});
        const auto second = office.invite();
        QCOMPARE(newPerson(u"ana"_s).join(first), QString());
        const Outcome listed = office.server.admin({u"invites"_s, u"--json"_s});
        QCOMPARE(listed.values(u"uses_left"_s), (QStringList{u"2"_s, u"1"_s}));
        const qint64 left = QDateTime::currentDateTimeUtc().secsTo(
            QDateTime::fromString(listed.values(u"expires"_s)[0], Qt::ISODate));
        QVERIFY(left > 6600 && left <= 7200);
        QVERIFY(!contentsOf(office.server.dataPath()).contains(second.token.view()));

        QCOMPARE(office.server.admin({u"revoke"_s, listed.values(u"id"_s)[0]}).exitCode, 0);
        QCOMPARE(office.server.admin({u"revoke"_s, second.toString()}).exitCode, 0);
        QVERIFY(office.server.admin({u"revoke"_s, second.toString()}).failedWith(1, u"no such invite"_s));
        QCOMPARE(newPerson(u"ben"_s).join(first), u"invite_unknown"_s);
        QCOMPARE(newPerson(u"ben"_s).join(second), u"invite_unknown"_s);
    }

    void removes_data() {
        QTest::addColumn<bool>("running");
        QTest::newRow("running") << true;
        QTest::newRow("stopped") << false;
    }

    void removes() {
        QFETCH(const bool, running);
        Office office;
        const Person ana = office.member(u"ana"_s);
        Person leaver = office.member(u"leaver"_s);
        RawClient sender = office.loggedIn(ana);
        RawClient connected = office.listening(leaver);
        QCOMPARE(post(sender, leaver, "held for them"), SendStatus::Stored);
        QCOMPARE(post(connected, ana, "last words"), SendStatus::Stored);
        const QByteArrayList traces{"held for them", "leaver"};
        for (const QByteArray& trace : traces)
            QVERIFY(contentsOf(office.server.dataPath()).contains(trace));

        if (!running)
            office.server.kill();
        QCOMPARE(office.server.admin({u"remove"_s, u"Leaver"_s}).exitCode, 0);
        QVERIFY(connected.awaitClose());
        for (const QByteArray& trace : traces)
            QVERIFY2(!contentsOf(office.server.dataPath()).contains(trace),
                     trace.toPercentEncoding().constData());
        QVERIFY(office.server.admin({u"remove"_s, u"leaver"_s}).failedWith(1, u"no user called leaver"_s));
        QVERIFY(running || office.server.start());

        QCOMPARE(office.loginError(leaver.credential()), u"removed"_s);
        const QJsonObject again = leaver.joinRequest(office.invite(), false).toJson();
        QCOMPARE(errorOf(office.greeted(leaver.credential()).ask(op::Join, again)), u"removed"_s);
        const Person successor = office.member(u"leaver"_s);
        sender = office.loggedIn(ana);
        QCOMPARE(post(sender, leaver, "too late"), SendStatus::RecipientRemoved);
        QCOMPARE(office.mailOf(successor), QByteArrayList());

        // The list that verifies their mail stays until the first sweep after that has been fetched.
        const auto holdsList = [&] {
            return contentsOf(office.server.dataPath()).contains(leaver.list.encoded.right(100));
        };
        QVERIFY(holdsList());
        QCOMPARE(office.drain(ana), QByteArrayList{"last words"});
        office.server.stop();
        QVERIFY(office.server.start());
        QTRY_VERIFY(!holdsList());
    }

    void aBackupUnderLoadIsOneMoment() {
        Office office;
        const Person ana = office.member(u"ana"_s);
        RawClient sender = office.loggedIn(ana);
        std::atomic<int> stored = 0;
        std::atomic<bool> sending = true;
        auto load = std::async(std::launch::async, [&] {
            while (sending && stored < 50'000 &&
                   post(sender, ana, QByteArray::number(stored)) == SendStatus::Stored)
                ++stored;
        });
        const auto stop = qScopeGuard([&] { sending = false; });
        QTRY_VERIFY_WITH_TIMEOUT(stored > 100, PatienceMs);
        const int before = stored;
        const QString backup = office.scratchFile(u"it's a backup"_s);
        QCOMPARE(office.server.admin({u"backup"_s, backup}).exitCode, 0);
        sending = false;
        load.get();
        QCOMPARE(QFile::permissions(backup) & (QFile::ReadGroup | QFile::ReadOther), QFile::Permissions());

        QVERIFY(replaceWithBackup(office, backup));
        const QByteArrayList mail = office.drain(ana);
        QCOMPARE_GE(mail.size(), before);
        for (int number = 0; number < mail.size(); ++number)
            QCOMPARE(mail[number].toInt(), number);
    }

    void clientsLearnOfARestoreAndLaterMembersReturn() {
        Office office;
        const Person ana = office.member(u"ana"_s);
        RawClient sender = office.loggedIn(ana);
        const protocol::Mark early = sender.mark;
        const QString backup = office.scratchFile(u"backup"_s);
        QCOMPARE(office.server.admin({u"backup"_s, backup}).exitCode, 0);
        QCOMPARE(post(sender, ana, "lost with the restore"), SendStatus::Stored);
        const Person late = office.member(u"late"_s);
        office.server.kill();
        QVERIFY(office.server.start());
        RawClient nextRun = office.loggedIn(ana);
        QCOMPARE(post(nextRun, ana, "lost too"), SendStatus::Stored);
        QVERIFY(!wentBack(office, ana, sender.mark));

        QVERIFY(replaceWithBackup(office, backup));
        // New commits must not hide the gap, however many there are.
        RawClient restored = office.loggedIn(ana);
        for (int commit = 0; commit < 20; ++commit)
            QCOMPARE(post(restored, ana, "new"), SendStatus::Stored);
        QVERIFY(!wentBack(office, ana, early));
        QVERIFY(wentBack(office, ana, sender.mark));
        QVERIFY(wentBack(office, ana, nextRun.mark));
        QVERIFY(!wentBack(office, ana, restored.mark));

        RawClient returning = office.greeted(late.credential());
        QCOMPARE(errorOf(returning.ask(op::Login)), u"unknown_device"_s);
        returning.request(op::Join, late.joinRequest(office.invite(), false).toJson());
        QCOMPARE(returning.ask(op::Login).value("name"_L1).toString(), u"late"_s);
    }

    void aRealMarkShowsThatTheFolderWasPutBack() {
        Office office;
        const Person ana = office.member(u"ana"_s);
        office.server.stop();
        QVERIFY(copyFolder(office.server.dataPath(), office.scratchFile(u"copy"_s)) && office.server.start());
        const Person late = office.member(u"late"_s);
        const protocol::Mark mark = office.loggedIn(ana).mark;
        office.server.stop();
        QVERIFY(copyFolder(office.scratchFile(u"copy"_s), office.server.dataPath()) && office.server.start());
        const QJsonObject join = late.joinRequest(office.invite(), false).toJson();
        QCOMPARE(errorOf(office.greeted(late.credential()).ask(op::Join, join)), u"unknown_device"_s);
        QVERIFY(wentBack(office, ana, mark));
        QCOMPARE(errorOf(office.greeted(late.credential()).ask(op::Join, join)), QString());
    }

    void theKeyInABackupIsNoInviteAtTheRealServer() {
        Office real;
        const QString backup = real.scratchFile(u"backup"_s);
        QCOMPARE(real.server.admin({u"backup"_s, backup}).exitCode, 0);
        Office copy;
        QVERIFY(replaceWithBackup(copy, backup));
        const Person thief = copy.member(u"thief"_s);
        const QJsonObject join = thief.joinRequest(real.invite(), false).toJson();
        QCOMPARE(errorOf(real.greeted(thief.credential()).ask(op::Join, join)), u"unknown_device"_s);

        // Nor after a member has claimed that the server went back.
        const Person accomplice = real.member(u"accomplice"_s);
        protocol::Mark later = real.loggedIn(accomplice).mark;
        ++later.bytes[10];
        QVERIFY(wentBack(real, accomplice, later));
        QCOMPARE(errorOf(real.greeted(thief.credential()).ask(op::Join, join)), u"unknown_device"_s);
    }

    void backupAndRestoreOverwriteNothing() {
        const Office office;
        const QString backup = office.scratchFile(u"backup"_s);
        QCOMPARE(office.server.admin({u"backup"_s, backup}).exitCode, 0);
        QVERIFY(office.server.admin({u"backup"_s, backup}).failedWith(1, u"exists already"_s));
        QVERIFY(office.server.admin({u"backup"_s, backup + u"/x/y"_s}).failedWith(1, u"Cannot write"_s));
        QVERIFY(office.server.admin({u"restore"_s, backup}).failedWith(1, u"not empty"_s));

        QFile file(backup);
        QVERIFY(file.open(QIODevice::ReadOnly));
        const QByteArray whole = file.readAll();
        file.close();
        QByteArray newer = whole;
        newer["Sotto server backup"_ba.size()] = 2;
        QByteArray flipped = whole;
        mutableBytes(flipped)[whole.size() / 2] ^= 1U;
        const QList<std::pair<QByteArray, QString>> cases{{{}, u"damaged"_s},
                                                          {"some text", u"damaged"_s},
                                                          {whole.first(whole.size() / 2), u"damaged"_s},
                                                          {whole.chopped(1), u"damaged"_s},
                                                          {flipped, u"damaged"_s},
                                                          {newer, u"newer version"_s}};
        const ServerProcess fresh;
        for (const auto& [content, cause] : cases) {
            QVERIFY(file.open(QIODevice::WriteOnly) && file.write(content) == content.size());
            file.close();
            QVERIFY(fresh.admin({u"restore"_s, backup}).failedWith(1, cause));
            QVERIFY(!QFile::exists(fresh.dataPath()));
        }
    }

    void checkFindsMistakes() {
        Office office;
        const auto finds = [&](const char* text) {
            const Outcome checked = office.server.admin({u"check"_s});
            return checked.exitCode == 1 && checked.out.contains(text);
        };
        const Outcome healthy = office.server.admin({u"check"_s});
        QVERIFY2(healthy.exitCode == 0 && healthy.out.contains("this server answers there"),
                 healthy.out.constData());

        office.writeConfig("\nretention = forever\n");
        QVERIFY(finds("line 2"));
        office.writeConfig("");
        const QString database = office.dataFile(u"server.db"_s);
        QFile::setPermissions(database, QFile::permissions(database) | QFile::ReadOther);
        QVERIFY(finds("chmod"));

        Office other;
        office.server.kill();
        QVERIFY(office.server.start({u"--host"_s, other.server.address()}));
        QVERIFY(finds("something else answers"));
        other.server.kill();
        QVERIFY(finds("cannot reach"));
    }

    void metricsAndLogsCountWithoutNaming() {
        Office office({}, {u"--metrics"_s, u"127.0.0.1:0"_s});
        const QString address = office.status().value("metrics"_L1).toString();
        const Person ben = office.member(u"benedict"_s);
        RawClient sender = office.loggedIn(office.member(u"anastasia"_s));
        QCOMPARE(post(sender, ben, "hello there"), SendStatus::Stored);
        const QByteArray response = httpGet(address, "/metrics");
        QVERIFY(response.contains("\nsotto_users 2\n"));
        QVERIFY(response.contains("\nsotto_envelopes_received_total{result=\"stored\"} 1\n"));
        QVERIFY(!response.contains("benedict"));
        QVERIFY(httpGet(address, "/remove").startsWith("HTTP/1.1 404"));
        QCOMPARE(office.server.stop().exitCode, 0);
        QCOMPARE(office.server.log().count("benedict"), 1);
        QVERIFY(office.server.log().contains("benedict joined\n"));

        const QString promtool = QStandardPaths::findExecutable(u"promtool"_s);
        if (promtool.isEmpty())
            QSKIP("promtool is not installed");
        const Outcome verdict =
            Program(promtool, {u"check"_s, u"metrics"_s}).finish(response.sliced(response.indexOf("# HELP")));
        QVERIFY2(verdict.exitCode == 0, verdict.err.constData());
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::AdminTest)
#include "admin_test.moc"
