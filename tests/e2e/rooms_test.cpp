#include "tests/e2e/lines.h"
#include "tests/support/raw_database.h"

#include <QJsonArray>
#include <QJsonDocument>

using namespace sotto;
using namespace sotto::test;

/// Ana owns the team and "general", where Ben and Cy have started too. Dana is a guest, and Ana's contact.
class RoomsTest : public QObject, Newsroom {
    Q_OBJECT

    Cli cy{u"cy"_s};
    Cli dana{u"dana"_s};
    QString general;
    QTemporaryDir folder;

    QString link() const { return run(ana, "team invite").values(u"link"_s).value(0); }

    QString slackExport() const {
        writeIn(folder, u"export/users.json"_s,
                R"([{"id": "U1", "name": "em", "profile": {"real_name": "Edith Müller"}}])");
        writeIn(folder, u"export/groups.json"_s, R"([{"id": "G1", "name": "secret"}])");
        writeIn(folder, u"export/channels.json"_s,
                R"([{"id": "C1", "name": "general", "topic": {"value": "R&amp;D"}},
                                             {"id": "C2", "name": "old", "is_archived": true}])");
        writeIn(folder, u"export/general/2020-01-01.json"_s, R"([
            {"type": "message", "subtype": "channel_join", "user": "U1", "text": "has joined", "ts": "1577836700.000100"},
            {"type": "message", "user": "U1", "text": "<@U1>:tada:&lt;b&gt;", "ts": "1577836800.000100",
             "thread_ts": "1577836800.000100", "reactions": [{"name": "+1", "users": ["U1"], "count": 1}]}])");
        writeIn(folder, u"export/general/2020-01-02.json"_s, R"([
            {"type": "message", "user": "U1", "text": "reply", "ts": "1577923200.000100", "thread_ts": "1577836800.000100"},
            {"type": "message", "user": "U1", "text": "", "ts": "1577923300.000100", "files": [{"name": "a.pdf"}]}])");
        writeIn(folder, u"export/general/2020-01-03.json"_s, "[{");
        writeIn(folder, u"export/old/2019-01-01.json"_s,
                R"([{"type": "message", "username": "bot", "text": "past", "ts": "1546300800.1"}])");
        const QString zip = folder.filePath(u"export.zip"_s);
        return QProcess::execute(u"python3"_s, words("-m zipfile -c")
                                                   << zip << folder.filePath(u"export"_s)) == 0
                   ? zip
                   : QString();
    }

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(server.start() && ana.join(server.invite(words("--owner"))) &&
                does(ana, "team create Gazette"));
        QVERIFY(ben.join(link()) && cy.join(link()) && dana.join(server.invite()) && dana.befriend(ana));
        general = idFrom(ana, "room list");
        include({&cy, &dana});
        QVERIFY(settle() && save());
    }

    void init() { QVERIFY(restore()); }

    void aNewcomerFindsAnOpenRoomAndReadsAllOfItWithNobodyOnline() {
        const QString lunch = idFrom(ben, "room create Lunch --open");
        const QStringList said = numbered(u"classified"_s, 450);
        QVERIFY(ben.succeeds({u"send"_s, lunch, u"--lines"_s}, asLines(said)) &&
                does(ben, "room topic % Noon", {lunch}));
        const QString file = idFrom(ben, "send-file % %", {lunch, writeIn(folder, u"menu.txt"_s, "soup")});
        const QString invite = link();
        QVERIFY(does(ana, "team remove ben") && does(cy, "receive") && does(ana, "receive"));

        const Cli eve(u"eve"_s);
        QVERIFY(eve.join(invite));
        QCOMPARE(run(eve, "room list").values(u"title"_s), words("general"));
        QCOMPARE(run(eve, "room list --open").values(u"topic"_s), words("Noon"));
        QCOMPARE(idFrom(eve, "room join #lunch"), lunch);
        QCOMPARE(shown(eve, lunch), said.join(u' '));
        QCOMPARE(run(eve, "search classified450").values(u"from"_s), words("ben"));
        QVERIFY(QDir().mkpath(folder.filePath(u"saved"_s)) &&
                does(eve, "save % %", {file, folder.filePath(u"saved"_s)}));
        QCOMPARE(contentsOf(folder.filePath(u"saved"_s)), "soup");
        server.stop();
        QVERIFY(!contentsOf(server.dataPath()).contains("classified") &&
                !contentsOf(server.dataPath()).contains("Lunch"));
        QCOMPARE(shown(eve, lunch), said.join(u' '));
        QVERIFY(server.start());
    }

    void aPrivateRoomGivesItsPastToWhoComesAndNothingLaterToWhoGoes() {
        const QString room = idFrom(ana, "room create Sources ben");
        QVERIFY(does(ana, "send % one", {room}) && run(cy, "room list --open").out.isEmpty() &&
                !does(cy, "room join %", {room}));
        QCOMPARE(ben.receive(), words("one"));
        QVERIFY(does(ana, "group add % cy", {room}) && does(ana, "group remove % ben", {room}) &&
                does(cy, "receive") && does(cy, "send % two", {room}));
        QCOMPARE(shown(cy, room), "one two"_L1);
        QCOMPARE(shown(ana, room), "one two"_L1);
        QCOMPARE(shown(ben, room), "one"_L1);
        QVERIFY(!does(ben, "send % three", {room}));
    }

    void aGuestIsOnlyWhereTheyAreAdded() {
        QVERIFY(does(ben, "send % before", {general}) && run(dana, "room list").out.isEmpty());
        QVERIFY(run(dana, "room list --open").out.isEmpty() && !does(dana, "room join %", {general}));
        QVERIFY(does(ana, "group add % dana", {general}) && does(dana, "receive") &&
                does(dana, "send % tip", {general}));
        QCOMPARE(shown(dana, general), "before tip"_L1);
        QCOMPARE(shown(cy, general), "before tip"_L1);
    }

    void messagesAreAmendedByTheirAuthorsAndDeletedByAdminsToo() {
        const QString first = idFrom(ben, "send % frist", {general});
        const QString rude = idFrom(ben, "send % rude", {general});
        QVERIFY(does(ben, "edit % first", {first}) && does(cy, "receive") &&
                does(cy, "react % 👍", {first}) && does(cy, "pin %", {first}));
        QVERIFY(!does(cy, "delete %", {rude}) && !does(cy, "edit % mine", {first}));
        QVERIFY(does(ana, "receive") && does(ana, "delete %", {rude}));
        const Cli eve(u"eve"_s);
        QVERIFY(eve.join(link()));
        for (const Cli* reader : std::array<const Cli*, 2>{&ben, &eve}) {
            QCOMPARE(rowOf(*reader, general, rude).value("deleted_by"_L1), "ana"_L1);
            QVERIFY(!run(*reader, "history %", {general}).out.contains("rude"));
            QCOMPARE(texts(*reader, "pinned %", {general}), "first"_L1);
            QVERIFY(QJsonDocument(rowOf(*reader, general, first)).toJson().contains("👍"));
        }
    }

    void adminsKeepARoomToThemselvesOrCloseIt() {
        QVERIFY(!does(ben, "room set % announcements on", {general}) &&
                does(ana, "room set % announcements on", {general}));
        QVERIFY(!does(ben, "send % no", {general}) && does(ana, "send % yes", {general}));
        QVERIFY(does(ana, "room set % archived on", {general}) && !does(ana, "send % no", {general}));
        QVERIFY(does(ana, "room set % archived off", {general}) &&
                does(ana, "room set % announcements off", {general}) &&
                does(ana, "room set % all-for-admins on", {general}) && does(ben, "receive"));
        QVERIFY(does(ben, "send % @all,ben", {general}) && does(ana, "send % @all,ana", {general}));
        QCOMPARE(shown(cy, general), "yes @all,ben @all,ana"_L1);
        QCOMPARE(texts(cy, "mentions"), "@all,ana"_L1);
    }

    void aRoomWithATimerForgetsOnTheServerToo() {
        QVERIFY(does(ana, "send % stays", {general}) && does(ana, "timer % 1s", {general}) &&
                does(ana, "send % goes", {general}));
        const Cli eve(u"eve"_s);
        QVERIFY(eve.join(link()));
        QCOMPARE(shown(eve, general), "stays"_L1);
    }

    void threadsAndPinsWork_data() {
        QTest::addColumn<QByteArray>("create");
        QTest::newRow("room") << QByteArray("room create Desk ben cy");
        QTest::newRow("group") << QByteArray("group create Desk ben cy");
    }

    void threadsAndPinsWork() {
        QFETCH(const QByteArray, create);
        const QString chat = idFrom(ana, create.constData());
        const QString root = idFrom(ana, "send % question", {chat});
        QVERIFY(does(ben, "receive") && does(ben, "send % aside --thread %", {chat, root}) &&
                does(ben, "send % answer --thread % --also-in-chat", {chat, root}) &&
                does(ben, "pin %", {root}));
        QVERIFY(does(ana, "receive") && does(cy, "receive"));
        QCOMPARE(shown(cy, chat), "question answer"_L1);
        QCOMPARE(texts(cy, "history % --thread %", {chat, root}), "aside answer"_L1);
        QCOMPARE(rowOf(cy, chat, root).value("replies"_L1), 2);
        QCOMPARE(texts(cy, "pinned %", {chat}), "question"_L1);
        QVERIFY(run(ana, "threads").out.contains(root.toLatin1()) && run(cy, "threads").out.isEmpty());
        QVERIFY(does(cy, "follow %", {root}) && run(cy, "threads").out.contains(root.toLatin1()));
        QVERIFY(does(cy, "unpin %", {root}) && does(ana, "receive") &&
                run(ana, "pinned %", {chat}).out.isEmpty());
    }

    void aLinkedDeviceAndARestoredOneHaveTheRoomsAndTheUsersChoices() {
        const QString room = idFrom(ana, "room create Sources ben cy");
        QVERIFY(does(ana, "send % one", {room}) && does(ben, "receive") && does(cy, "receive"));
        const Cli laptop(u"ben"_s);
        const Cli restored(u"cy"_s);
        QVERIFY(linkTo(ben, laptop) && does(cy, "backup %", {folder.filePath(u"cy"_s)}));
        QVERIFY(does(ana, "room topic % Later", {room}) && does(ana, "send % two", {room}) &&
                does(laptop, "send % three", {room}));
        QVERIFY(does(restored, "restore %", {folder.filePath(u"cy"_s)}) &&
                does(restored, "send % four", {room}));
        for (const Cli* reader : std::array<const Cli*, 4>{&ana, &ben, &laptop, &restored})
            QCOMPARE(shown(*reader, room), "one two three four"_L1);
        const QByteArray before = run(ben, "chat %", {room}).out;
        QVERIFY(does(laptop, "chat % mute", {room}) && does(ben, "receive"));
        QVERIFY(run(ben, "chat %", {room}).out != before);
        QCOMPARE(run(ben, "chat %", {room}).out, run(laptop, "chat %", {room}).out);
    }

    void aRecoveryLinkBringsBackAPrivateRoomAndWhatCameSince() {
        const QString room = idFrom(ben, "room create Sources cy");
        QVERIFY(does(ben, "send % before", {room}) && does(cy, "receive"));
        const QString recovery = run(cy, "recovery").values(u"link"_s).value(0);
        QVERIFY(does(ben, "send % since", {room}));
        const Cli again(u"cy"_s);
        QVERIFY(does(again, "join %", {recovery}) && does(again, "send % back", {room}));
        QCOMPARE(shown(again, room), "before since back"_L1);
        QCOMPARE(shown(ben, room), "before since back"_L1);
    }

    void membersMendAChangeThatIsDamagedOnTheServer_data() {
        QTest::addColumn<QByteArray>("statement");
        QTest::newRow("signature")
            << "UPDATE room_entries SET signature = zeroblob(length(signature)) WHERE kind = 18"_ba;
        QTest::newRow("header") << "UPDATE room_entries SET header = substr(header, 2) WHERE kind = 18"_ba;
    }

    void membersMendAChangeThatIsDamagedOnTheServer() {
        QFETCH(const QByteArray, statement);
        const QString room = idFrom(ben, "room create Sources");
        QVERIFY(does(ben, "group add % cy", {room}) && does(ben, "send % one", {room}) &&
                does(ben, "room topic % Leaks", {room}));
        server.stop();
        runSql(serverDatabase(), statement.constData());
        QVERIFY(server.start());
        const auto helper = ben.start(words("receive --follow"));
        const auto reader = cy.start(words("receive --follow"));
        QVERIFY(reader->waitForOutput(room.toLatin1()));
        reader->terminate();
        QVERIFY(does(cy, "send % two", {room}) && helper->waitForOutput("two"));
        QCOMPARE(shown(cy, room), "one two"_L1);
    }

    void membersPutBackWhatARestoredServerHasLost() {
        const QString backup = folder.filePath(u"server"_s);
        QVERIFY(does(ana, "send % one", {general}) && server.admin({u"backup"_s, backup}).exitCode == 0);
        const QString room = idFrom(ben, "room create Later --open");
        QVERIFY(does(ben, "send % two", {general}) && does(ben, "send % inside", {room}) &&
                does(ana, "receive"));
        QVERIFY(restoreServer(backup));
        QVERIFY(does(cy, "send % three", {general}) && settle() && does(cy, "room join Later"));
        QCOMPARE(shown(cy, room), "inside"_L1);
        QStringList all = shown(ana, general).split(u' ');
        QCOMPARE(shown(cy, general), all.join(u' '));
        all.sort();
        QCOMPARE(all, words("one three two"));
        QVERIFY(server.admin(words("check")).out.contains("Rooms"));
    }

    void aMemberOverTheirQuotaLosesNothingAndStopsNobodyElse() {
        server.stop();
        QFile config(server.dataPath() + "/server.conf"_L1);
        QVERIFY(config.open(QIODevice::Append) && config.write("room_quota = 1M\n") > 0 && config.flush() &&
                server.start());
        QStringList flood;
        for (const QString& text : numbered(u"x"_s, 40))
            flood << text + QString(50'000, u'x');
        QVERIFY(ben.run({u"send"_s, general, u"--lines"_s}, asLines(flood)).exitCode != 0 &&
                does(cy, "send % fine", {general}));
        QCOMPARE_LT(ana.receive().size(), 35); // The request that crosses the quota is still taken.
        server.stop();
        QVERIFY(config.resize(config.size() - 3) && config.write("1G\n") > 0 && config.flush() &&
                server.start() && does(ben, "receive"));
        QCOMPARE(shown(ana, general).count(u' '), 40);
    }

    void aSlackExportBecomesRoomsOnce() {
        const QString zip = slackExport();
        QVERIFY(run(ben, "import-slack %", {zip}).failedWith(1, u"admin"_s));
        const QString cut = folder.filePath(u"cut.zip"_s);
        QVERIFY(QFile::copy(zip, cut) && QFile::resize(cut, QFileInfo(zip).size() - 40));
        QVERIFY(run(ana, "import-slack %", {cut}).failedWith(1, u"ZIP"_s));
        const Outcome first = run(ana, "import-slack %", {zip});
        QCOMPARE(first.exitCode, 0);
        QCOMPARE(first.values(u"title"_s), words("general old"));
        QCOMPARE(first.values(u"imported"_s), words("3 1"));
        QCOMPARE(first.objects().first().value("left_out"_L1).toObject().keys(),
                 words("files notices unreadable"));
        QVERIFY(first.err.contains("1 private channels"));
        QCOMPARE(run(ana, "import-slack %", {zip}).values(u"imported"_s), words("0 0"));

        QCOMPARE(shown(ben, general), u"@Edith Müller🎉<b> [a.pdf]"_s);
        const QJsonObject root = rowOf(ben, general, run(ben, "search Müller").values(u"id"_s).value(0));
        QCOMPARE(root["author"_L1], u"Edith Müller"_s);
        QVERIFY(root["from"_L1] == "ana"_L1 && root["imported"_L1] == true && root["replies"_L1] == 1);
        QVERIFY(QJsonDocument(root).toJson().contains("2020-01-01T00:00:00") &&
                QJsonDocument(root).toJson().contains("👍"));
        QCOMPARE(run(ben, "room list").values(u"topic"_s), words("R&D"));
        QCOMPARE(run(ben, "room list --open").values(u"archived"_s), words("true"));
    }
};

QTEST_GUILESS_MAIN(RoomsTest)
#include "rooms_test.moc"
