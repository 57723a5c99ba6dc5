#include "tests/e2e/newsroom.h"
#include "tests/support/raw_database.h"

using namespace sotto;
using namespace sotto::test;

/// Ana owns the team. Ben has a laptop and a recovery link, and owns a group with Ana and Cy.
class RecoveryTest : public QObject, Newsroom {
    Q_OBJECT

    Cli cy{u"cy"_s};
    Cli laptop{u"laptop"_s};
    QTemporaryDir m_files;
    QString m_link;
    QString m_group;
    QString m_number;

    static QString field(const Cli& who, const QStringList& command, const char* name) {
        return who.run(command).values(QString::fromLatin1(name)).value(0);
    }

    QString backUpServer() {
        const QString path = m_files.filePath(QString::fromLatin1(QTest::currentTestFunction()));
        return server.admin({u"backup"_s, path}).exitCode == 0 ? path : QString();
    }

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(server.start() && ana.join(server.invite(words("--owner"))) &&
                ana.succeeds(words("team create Gazette")));
        QVERIFY(ben.join(field(ana, words("team invite"), "link")) &&
                cy.join(field(ana, words("team invite"), "link")));
        QVERIFY(ben.link(laptop));
        m_group = field(ben, words("group create Desk ana cy"), "id");
        QFile notes(m_files.filePath(u"notes.txt"_s));
        QVERIFY(notes.open(QIODevice::WriteOnly) && notes.write("the notes") > 0 && notes.flush());
        QVERIFY(ben.send(ana, u"old secret"_s) && ana.succeeds({u"send-file"_s, ben.name, notes.fileName()}));
        include({&cy, &laptop});
        QVERIFY(settle() && ben.succeeds({u"backup"_s, m_files.filePath(u"first"_s)}));
        m_link = field(ben, words("recovery"), "link");
        m_number = field(ana, words("info ben"), "safety_number");
        QVERIFY(m_link.contains("/recover/"_L1) && ana.succeeds(words("receive")) && save());
    }

    void init() { QVERIFY(restore()); }

    void theLinkBringsBackTheAccountItsHistoryAndItsFiles() {
        QVERIFY(!contentsOf(server.dataPath()).contains("old secret") && ana.send(ben, u"meanwhile"_s));
        const Cli again(u"ben"_s);
        const Outcome joined =
            again.run({u"join"_s, "Keep this: "_L1 + m_link.left(50) + "\r\n"_L1 + m_link.mid(50)});
        QCOMPARE(joined.values(u"name"_s), words("ben"));
        QVERIFY(joined.err.contains("history as of"));
        QCOMPARE(field(again, words("info ana"), "safety_number"), m_number);
        QVERIFY(again.send(ana, u"back"_s));
        QCOMPARE(ana.receive(), words("back"));
        QVERIFY(again.succeeds(words("receive")));
        QCOMPARE(again.history(ana), QStringList({u"old secret"_s, u"meanwhile"_s, u"back"_s}));
        const QTemporaryDir saved;
        QVERIFY(again.succeeds(
            {u"save"_s, again.run(words("history ana")).values(u"id"_s).value(1), saved.path()}));
        QCOMPARE(contentsOf(saved.path()), "the notes"_ba);
        QVERIFY(!ben.succeeds(words("receive")) && laptop.succeeds(words("receive")));
        QVERIFY2(Cli(u"ben"_s).succeeds({u"join"_s, m_link}), "It works more than once.");
    }

    void aLinkedDeviceBecomesThePrimary() {
        QVERIFY(laptop.run(words("recovery")).failedWith(1, u"primary"_s));
        QVERIFY(cy.run({u"recover"_s, m_link}).failedWith(1, u"does not open this account"_s));
        QVERIFY(laptop.run({u"recover"_s, server.invite()}).failedWith(1, u"not a recovery link"_s));
        QCOMPARE(field(laptop, {u"recover"_s, m_link}, "name"), ben.name);
        QCOMPARE(laptop.run(words("devices")).values(u"primary"_s), words("true"));
        QVERIFY(!ben.succeeds(words("receive")) && ana.send(ben, u"hello"_s) &&
                laptop.receive().contains("hello"_L1));
        QVERIFY(laptop.succeeds({u"backup"_s, m_files.filePath(u"laptop"_s)}));
    }

    void aNewKeyShutsAThiefOutAlsoThroughARestoreOfTheServer() {
        const QString backup = backUpServer();
        QVERIFY(laptop.succeeds({u"recover"_s, m_link, u"--new-key"_s}) &&
                laptop.succeeds({u"send"_s, m_group, u"mine"_s}));
        QStringList news = ana.run(words("receive")).values(u"type"_s);
        news += ana.run(words("receive")).values(u"type"_s);
        news.sort();
        QCOMPARE(news,
                 words("key_renewed key_renewed key_renewed message")); // In their chat, group and room.
        QCOMPARE(field(ana, words("info ben"), "safety_number"), m_number);
        const QStringList steal{u"restore"_s, m_files.filePath(u"first"_s)};
        QVERIFY(!ben.succeeds(words("receive")) &&
                Cli(u"ben"_s).run(steal).failedWith(1, u"has been replaced"_s));

        QVERIFY(restoreServer(backup));
        const Outcome told = ana.run(words("receive"));
        QVERIFY(told.exitCode == 0 && told.err.contains("gone back"));
        QVERIFY(!ben.succeeds(words("receive")) &&
                Cli(u"ben"_s).run(steal).failedWith(1, u"has been replaced"_s));
        QVERIFY(laptop.succeeds(words("log")) && ana.run(words("log")).err.isEmpty());
        const Cli again(u"ben"_s);
        QVERIFY(again.succeeds({u"join"_s, m_link}) && again.send(cy, u"still me"_s) &&
                cy.receive().contains("still me"_L1));
    }

    void aNewLinkTakesTheOldOneWhichThenOpensNothing() {
        QVERIFY(ben.run(words("recovery")).failedWith(1, u"--replace"_s));
        QVERIFY(ben.run(words("recovery --lost")).failedWith(1, u"Ask again then"_s));
        QVERIFY(laptop.run(words("receive")).err.contains("asked to replace"));
        const QString link = field(ben, {u"recovery"_s, u"--replace"_s, m_link}, "link");
        const Cli again(u"ben"_s);
        QVERIFY(again.run({u"join"_s, m_link}).failedWith(1, u"has been replaced"_s));
        QVERIFY(again.run({u"join"_s, link, u"--before"_s, u"2020-01-01"_s})
                    .failedWith(1, u"no backup from before"_s));
        QVERIFY(again.succeeds({u"join"_s, link}));
        QCOMPARE(again.history(ana), QStringList{u"old secret"_s});
    }

    void anAdminsNewKeyIsAChangedKeyAndTheLinkOverridesIt() {
        QVERIFY(cy.run(words("team replace ben")).failedWith(1, u"Only an admin"_s) && cy.send(ben, u"hi"_s));
        const Cli other(u"ben"_s);
        QVERIFY(other.succeeds({u"join"_s, field(ana, words("team replace ben"), "link")}));
        QVERIFY(cy.run(words("send ben secret")).failedWith(1, u"key"_s) && cy.succeeds(words("trust ben")) &&
                cy.send(other, u"welcome"_s));
        QCOMPARE(other.receive(), words("welcome"));
        QVERIFY(other.run(words("group list")).out.isEmpty());

        const Cli real(u"ben"_s);
        QVERIFY(real.succeeds({u"join"_s, m_link}) && !other.succeeds(words("receive")));
        QCOMPARE(field(ana, words("info ben"), "safety_number"), m_number);
        QVERIFY(real.send(ana, u"it is me"_s) && ana.receive().contains("it is me"_L1));
    }

    void removalHandsOnTheirGroupAndVoidsTheirLink() {
        QVERIFY(ana.succeeds(words("team remove ben")) && ana.succeeds(words("receive")) &&
                cy.succeeds(words("receive")));
        for (const Cli* member : {&ana, &cy}) {
            const QJsonObject group = member->run(words("group list")).objects().value(0);
            QCOMPARE(group["id"_L1], m_group);
            QCOMPARE(group["owner"_L1], ana.name);
            QCOMPARE(group["members"_L1].toVariant().toStringList(), words("ana cy"));
        }
        QVERIFY(cy.succeeds({u"send"_s, m_group, u"we go on"_s}) && ana.receive().contains("we go on"_L1));
        QVERIFY(Cli(u"ben"_s).run({u"join"_s, m_link}).failedWith(1, u"was removed"_s));
    }

    void membersInvitesAndLinksFollowANewCa() {
        const QString invite = server.invite();
        const auto following = cy.start(words("receive --follow"));
        QVERIFY(ana.send(cy, u"before"_s) && following->waitForOutput("before"));
        QVERIFY(server.admin(words("rotate-ca")).exitCode == 0 && ana.send(cy, u"after"_s) &&
                following->waitForOutput("after"));
        server.stop();
        QVERIFY(server.admin(words("rotate-ca")).exitCode == 0 && server.start());
        QVERIFY(laptop.run(words("receive")).err.contains("replaced its certificate"));
        QVERIFY(Cli(u"guest"_s).join(invite) && Cli(u"ben"_s).succeeds({u"join"_s, m_link}));
        QCOMPARE(server.admin(words("check")).exitCode, 0);
    }

    void theTeamBringsBackThoseWhomAThiefOfTheCaHasLedAway() {
        // The thief has a backup, and for a while the server's address.
        const QString backup = backUpServer();
        QVERIFY(server.admin(words("rotate-ca")).exitCode == 0 && cy.succeeds(words("receive")) &&
                restoreServer(backup));
        const QString link = QString::fromUtf8(server.admin(words("rotate-ca")).out).trimmed();
        QVERIFY(!cy.succeeds(words("receive")) && ana.succeeds(words("receive")));
        QVERIFY2(ben.succeeds({u"server"_s, link}) && !cy.succeeds(words("receive")), "It takes the owner.");
        QVERIFY(ana.succeeds({u"server"_s, link}) && cy.send(ana, u"found you"_s));
        QCOMPARE(ana.receive(), QStringList{u"found you"_s});
    }

    void logExitsWithOneOnceTheServerHasLied() {
        const QJsonObject log = ana.run(words("log")).objects().value(0);
        QVERIFY(log["size"_L1].toInt() > 5 && log["root"_L1].toString().size() == 64 &&
                cy.run(words("log")).objects().value(0) == log);
        server.stop();
        runSql(serverDatabase(), "UPDATE accounts SET device_list = (SELECT device_list FROM accounts WHERE "
                                 "name = 'cy') WHERE name = 'ben'");
        QVERIFY(server.start());
        QVERIFY(ana.run(words("send ben secret")).failedWith(1, u"false or outdated key for ben"_s));
        QVERIFY(ana.run(words("log")).failedWith(1, u"log --accept"_s) && !ana.history(ben).isEmpty());
        QVERIFY(ana.succeeds(words("log --accept")) && ana.send(cy, u"on we go"_s));
    }
};

QTEST_GUILESS_MAIN(RecoveryTest)
#include "recovery_test.moc"
