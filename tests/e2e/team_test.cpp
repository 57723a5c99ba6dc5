#include "tests/e2e/newsroom.h"

using namespace sotto;
using namespace sotto::test;

/// Ana owns the team, Ben is an admin and Cy a colleague. Dana is a guest.
class TeamTest : public QObject, Newsroom {
    Q_OBJECT

    Cli cy{u"cy"_s};
    Cli dana{u"dana"_s};

    static QString linkFrom(const Cli& admin, const char* options = "") {
        return admin.run(words("team invite") + QString::fromLatin1(options).split(u' ', Qt::SkipEmptyParts))
            .values(u"link"_s)
            .value(0);
    }

    static QString roles(const Cli& member) {
        QStringList all;
        for (const QJsonObject& row : member.run(words("team list")).objects())
            all << row["name"_L1].toString() + u'=' + row["role"_L1].toString();
        return all.join(u' ');
    }

    static QString infoOn(const Cli& asker, const Cli& other, const char* field) {
        return asker.run({u"info"_s, other.name}).values(QString::fromLatin1(field)).value(0);
    }

    static Outcome join(const Cli& newcomer, const QString& link) {
        return newcomer.run({u"join"_s, link, u"--name"_s, newcomer.name});
    }

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(server.start() && server.log().contains("invite --owner"));
        QVERIFY(ana.join(server.invite(words("--owner"))));
        QVERIFY(ana.run(words("team list")).failedWith(1, u"no team yet"_s));
        QCOMPARE(ana.run(words("team create Gazette")).values(u"title"_s), words("Gazette"));
        QVERIFY(ben.succeeds({u"join"_s, linkFrom(ana, "--name ben")}) &&
                ana.succeeds(words("team promote ben")));
        QVERIFY(cy.join(linkFrom(ben)) && dana.join(server.invite()));
        include({&cy, &dana});
        QVERIFY(save());
    }

    void init() { QVERIFY(restore()); }

    void colleaguesWriteAtOnceAndSeeEachOthersNames() {
        QVERIFY(cy.succeeds(words("display-name Cyrus")) && cy.send(ana, u"hello"_s));
        QCOMPARE(ana.run(words("receive")).values(u"type"_s), words("message"));
        QCOMPARE(roles(cy), u"ana=owner ben=admin cy=colleague"_s);
        const QJsonObject info = ben.run(words("info cy")).objects().value(0);
        QCOMPARE(info["team"_L1], u"colleague"_s);
        QCOMPARE(info["verified"_L1], false);
        QCOMPARE(info["display_name"_L1], u"Cyrus"_s);
        const QString group = cy.run(words("group create Desk ben")).values(u"id"_s).value(0);
        QVERIFY(ben.succeeds({u"send"_s, group, u"no invitation"_s}));
    }

    void aGuestIsListedToNobodyListsNobodyAndMustAsk() {
        const auto listening = dana.start(words("receive --follow"));
        QTRY_VERIFY(server.admin(words("users --json")).values(u"online"_s).contains("true"_L1));
        QCOMPARE(ana.run(words("users")).values(u"name"_s), words("ana ben cy"));
        QVERIFY(ana.run(words("users dana")).out.isEmpty());
        listening->terminate();
        QVERIFY(dana.run(words("users")).out.isEmpty() && roles(dana).isEmpty());
        QVERIFY(!dana.send(ana, u"tip"_s) && dana.befriend(ana));
        QCOMPARE(infoOn(ana, dana, "team"), u"guest"_s);
        QVERIFY(dana.run(words("team invite")).failedWith(1, u"Only an admin"_s));
    }

    /// She has the list of members before the key to their names.
    void aGuestReadsWhoWasAddedToARoomBeforeHer() {
        const QString room = ana.run(words("room create Tips ben cy")).values(u"id"_s).value(0);
        QVERIFY(dana.succeeds(words("request ana")) && ana.succeeds(words("accept dana")));
        QVERIFY(ana.succeeds({u"group"_s, u"add"_s, room, u"dana"_s}) && dana.succeeds(words("receive")));
        const Outcome history = dana.run({u"history"_s, room});
        QVERIFY2(history.out.contains(R"(["ben","cy"])"), history.out.constData());
    }

    void aLinkThatCannotBeUsedSaysWhyAndMakesNoGuest() {
        const Cli eve(u"eve"_s);
        const QString expired = linkFrom(ana, "--expires 1s");
        const QString revoked = linkFrom(ben);
        const QString ofFormerAdmin = linkFrom(ben);
        QCOMPARE_GE(ana.run(words("team invites")).objects().size(), 2);
        QVERIFY(ana.succeeds({u"team"_s, u"revoke"_s, revoked}) && ana.succeeds(words("team demote ben")) &&
                ana.succeeds(words("team promote ben")));
        QVERIFY(join(eve, revoked).failedWith(1, u"revoked"_s) &&
                join(eve, ofFormerAdmin).failedWith(1, u"revoked"_s));
        QVERIFY(join(eve, expired).failedWith(1, u"expired"_s));
        const QString named = linkFrom(ana, "--name fay");
        QVERIFY(join(eve, named).failedWith(1, u"another name"_s));
        QVERIFY(join(eve, named.chopped(3)).failedWith(1, u"cut off"_s));
        const QString link = linkFrom(ana);
        QVERIFY(Cli(u"gus"_s).join("Join us: <"_L1 + link.left(70) + "\r\n> "_L1 + link.mid(70) +
                                   ">, see you"_L1));
        QVERIFY(join(eve, link).failedWith(1, u"used"_s));
        QCOMPARE(server.admin(words("users --json")).values(u"name"_s), words("ana ben cy dana gus"));
    }

    void eachRoleHasItsRights() {
        QVERIFY(cy.run(words("team invite")).failedWith(1, u"Only an admin"_s));
        QVERIFY(ben.run(words("team promote cy")).failedWith(1, u"Only the team's owner"_s));
        QVERIFY(ben.run(words("team remove ana")).failedWith(1, u"the team's owner"_s));
        QVERIFY(ana.run(words("team owner dana")).failedWith(1, u"Vouch for them"_s));
        QVERIFY(cy.run(words("team create Rival")).failedWith(1, u"has a team already"_s));
        QVERIFY(server.admin(words("owner cy")).failedWith(1, u"has a team already"_s));
        QVERIFY(ana.succeeds(words("team owner cy")) &&
                ana.run(words("team demote ben")).failedWith(1, u"Only the team's owner"_s));
        QVERIFY(cy.succeeds(words("team remove ana")));
        QCOMPARE(roles(ben), u"ben=admin cy=owner"_s);
    }

    void aGuestBecomesAColleagueByTheirSafetyNumber() {
        const QString number = infoOn(dana, ben, "safety_number");
        QCOMPARE(ben.run({u"team"_s, u"vouch"_s, dana.name, infoOn(dana, ana, "safety_number")}).exitCode, 1);
        QCOMPARE(ben.run({u"team"_s, u"vouch"_s, dana.name, number}).values(u"role"_s), words("colleague"));
        QVERIFY(dana.run(words("team list")).failedWith(1, u"Verify the safety number"_s));
        QVERIFY(dana.succeeds({u"verify"_s, ben.name, number}) && dana.send(cy, u"hi"_s));
        QCOMPARE(cy.receive(), words("hi"));
        QCOMPARE(cy.run(words("users")).values(u"name"_s), words("ana ben cy dana"));
    }

    void aServerThatGivesAColleaguesNameToAnotherKeyIsCaughtAtFirstUse() {
        const Cli impostor(u"cy"_s);
        QVERIFY(server.admin(words("remove cy")).exitCode == 0 && impostor.join(server.invite()));
        QVERIFY(ana.run(words("send cy secret")).failedWith(1, u"has not vouched for"_s));
        QVERIFY(impostor.succeeds(words("request ana trust-me")) && ana.run(words("receive")).out.isEmpty());
        QVERIFY(impostor.receive().isEmpty() && ana.succeeds(words("team remove cy")));
    }

    void removalTakesSomeoneOutOfEveryGroupAndHoldsThroughARestore() {
        const QTemporaryDir folder;
        QVERIFY(ana.succeeds(words("group create Desk ben cy")));
        QVERIFY(settle() && server.admin({u"backup"_s, folder.filePath(u"backup"_s)}).exitCode == 0);
        const Cli late(u"late"_s);
        const Cli source(u"source"_s);
        QVERIFY(late.join(linkFrom(ana)) && source.join(server.invite()) && source.succeeds(words("users")));
        QVERIFY(ben.succeeds(words("team remove cy")) && !cy.succeeds(words("receive")) &&
                ana.succeeds(words("receive")));
        QCOMPARE(ben.run(words("receive")).values(u"change"_s).last(), u"remove"_s);

        QVERIFY(restoreServer(folder.filePath(u"backup"_s)) && late.succeeds(words("receive")) &&
                ana.succeeds(words("receive")));
        QVERIFY(!cy.succeeds(words("receive")) && source.succeeds(words("receive")));
        QCOMPARE(ben.run(words("users")).values(u"name"_s).join(u' '), u"ana ben late"_s);
        QVERIFY(late.send(ben, u"still here"_s));
        QCOMPARE(ben.receive(), QStringList{u"still here"_s});
    }

    void whatSomeoneSentStaysForThoseWhoWereAwayAllThatTime() {
        const Cli jon(u"jon"_s);
        QVERIFY(jon.succeeds({u"join"_s, linkFrom(ana, "--name jon")}));
        QVERIFY(jon.send(ben, u"my notes"_s) && ana.succeeds(words("team remove jon")));
        QCOMPARE(ben.receive(), QStringList{u"my notes"_s});
        QCOMPARE(ben.run(words("history jon")).values(u"text"_s), QStringList{u"my notes"_s});
    }

    void aColleagueWhomOnlyTheServerCallsRemovedLeavesAGap() {
        const Cli jon(u"jon"_s);
        QVERIFY(jon.succeeds({u"join"_s, linkFrom(ana, "--name jon")}) && jon.send(ben, u"my notes"_s));
        QCOMPARE(server.admin(words("remove jon")).exitCode, 0);
        QCOMPARE(ben.run(words("receive")).values(u"type"_s), words("lost"));
    }

    void whatAnAdminDoesRightAfterARestoreUndoesNoRemoval() {
        const QTemporaryDir folder;
        QVERIFY(settle() && server.admin({u"backup"_s, folder.filePath(u"backup"_s)}).exitCode == 0);
        QVERIFY(ana.succeeds({u"team"_s, u"vouch"_s, dana.name, infoOn(ana, dana, "safety_number")}) &&
                ana.succeeds(words("team remove cy")));
        QVERIFY(restoreServer(folder.filePath(u"backup"_s)) &&
                ben.succeeds({u"team"_s, u"vouch"_s, dana.name, infoOn(ben, dana, "safety_number")}));
        QVERIFY(!linkFrom(ana).isEmpty() && !cy.succeeds(words("receive")));
        QCOMPARE(roles(ben), u"ana=owner ben=admin dana=colleague"_s);
    }

    void aLinkedDeviceAndARestoredOneAreInTheTeam() {
        const Cli laptop(u"ben"_s);
        QVERIFY(ben.link(laptop));
        const Cli eve(u"eve"_s);
        QVERIFY(eve.join(linkFrom(laptop)));

        const QTemporaryDir folder;
        const Cli restored(u"cy"_s);
        QVERIFY(cy.succeeds({u"backup"_s, folder.filePath(u"cy"_s)}) &&
                restored.succeeds({u"restore"_s, folder.filePath(u"cy"_s)}));
        QVERIFY(restored.send(eve, u"welcome"_s));
        QCOMPARE(eve.receive(), words("welcome"));
    }

    void theMembersOfAnExistingServerAdoptItsTeamByVerifyingTheOwner() {
        Newsroom old;
        QVERIFY(old.open() && old.ana.run(words("team create Post")).failedWith(1, u"may not found"_s));
        QVERIFY(old.server.admin(words("owner Ana")).exitCode == 0 &&
                old.ana.succeeds(words("team create Post")));
        QCOMPARE(old.ana.run(words("users")).values(u"name"_s), words("ana ben"));
        QVERIFY(old.ben.run(words("team list")).failedWith(1, u"its owner, ana"_s));
        QVERIFY(old.ben.succeeds({u"verify"_s, u"ana"_s, infoOn(old.ana, old.ben, "safety_number")}));
        QCOMPARE(roles(old.ben), u"ana=owner"_s);
        QVERIFY(!old.ben.send(old.ana, u"not yet"_s));
    }
};

QTEST_GUILESS_MAIN(TeamTest)
#include "team_test.moc"
