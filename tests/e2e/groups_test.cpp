#include "tests/e2e/newsroom.h"
#include "tests/support/raw_database.h"

using namespace sotto;
using namespace sotto::test;

/// Ana knows Ben and Cy, who do not know each other. Nobody knows Dana.
class GroupsTest : public QObject, Newsroom {
    Q_OBJECT

    Cli cy{u"cy"_s};
    Cli dana{u"dana"_s};
    QString m_id;

    /// `line` has ID for the group's id.
    QStringList command(const char* line) const { return words(line).replaceInStrings(u"ID"_s, m_id); }
    QStringList history(const Cli& reader) const { return messageTexts(reader.run(command("history ID"))); }

    static QStringList members(const Cli& member) {
        QStringList names =
            member.run(words("group list")).objects().value(0)["members"_L1].toVariant().toStringList();
        names.sort();
        return names;
    }

    static QString ownerFor(const Cli& member) {
        return member.run(words("group list")).values(u"owner"_s).value(0);
    }

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(open({&cy, &dana}) && ana.befriend(ben) && ana.befriend(cy));
        m_id = ana.run({u"group"_s, u"create"_s, u"Night desk 🌙"_s, u"ben"_s, u"cy"_s})
                   .values(u"id"_s)
                   .value(0);
        QCOMPARE(m_id.size(), 64);
        QVERIFY(ana.succeeds(command("group promote ID ben")) && save());
    }

    void init() { QVERIFY(restore()); }

    void membersWhoAreNoContactsTalkAndTheServerLearnsNoTitle() {
        QVERIFY(!contentsOf(server.dataPath()).contains("Night desk"));
        QVERIFY(ben.succeeds(command("send ID one")) && cy.succeeds(command("send ID two")));
        QVERIFY(ana.succeeds(command("group rename ID Metro")));
        const Outcome events = ben.run(words("receive"));
        QCOMPARE(events.values(u"change"_s), words("create promote  rename"));
        QCOMPARE(events.values(u"conversation"_s), QStringList(4, m_id));
        QCOMPARE(cy.run(words("group list")).values(u"title"_s), words("Metro"));
        QCOMPARE(cy.run(command("history ID")).values(u"id"_s),
                 ben.run(command("history ID")).values(u"id"_s));
        QCOMPARE(history(ana), words("one two"));
        QCOMPARE(ben.stateOf(cy), u"none"_s);

        QVERIFY(cy.run(command("group add ID dana")).failedWith(1, u"Only an admin"_s));
        QVERIFY(ana.run(command("group add ID ben")).failedWith(1, u"already in"_s));
        QVERIFY(ana.run({u"send"_s, QString(64, u'0'), u"hi"_s}).failedWith(1, u"no group"_s));
    }

    void someoneAddedByAStrangerIsAskedAndReadsNothingFromBefore() {
        QVERIFY(ana.succeeds(command("send ID before")) && ana.succeeds(command("group rename ID Metro")));
        QVERIFY(ana.succeeds(command("timer ID 1d")) && ana.succeeds(command("group add ID dana")));
        // Cy learns of Dana and writes to her at once.
        QVERIFY(cy.succeeds(command("send ID after")));
        const Outcome invitation = dana.run(words("receive"));
        QCOMPARE(invitation.values(u"change"_s), words("add"));
        QCOMPARE(ben.run(command("history ID")).values(u"type"_s).count("timer"_L1), 0);
        QCOMPARE(dana.run(words("group list")).values(u"state"_s), words("invited"));
        QVERIFY(dana.run(command("send ID hi")).failedWith(1, u"Accept it first"_s));

        QVERIFY(dana.succeeds(command("accept ID")) && dana.succeeds(command("send ID hello")));
        const Outcome rows = dana.run(command("history ID"));
        QCOMPARE(rows.values(u"type"_s), words("timer group message message"));
        QCOMPARE(rows.values(u"from"_s).first(), QString());
        QCOMPARE(rows.values(u"lifetime"_s).last(), u"86400"_s);
        QVERIFY(!rows.out.contains("Night desk"));
        QCOMPARE(ben.receive(), words("before after hello"));
        QCOMPARE(ben.run(command("history ID")).values(u"type"_s).count("timer"_L1), 1);
    }

    void aTimerThatIsSetDuringAnAdditionReachesTheNewcomer() {
        QVERIFY(ben.succeeds(words("users")) && ana.succeeds(command("group add ID dana")) &&
                dana.succeeds(command("accept ID")));
        server.stop();
        QCOMPARE(ben.run(command("--timeout 0.2 timer ID 1h")).exitCode, 75);
        QVERIFY(server.start() && settle() && dana.succeeds(command("send ID hello")));
        QCOMPARE(dana.run(command("history ID")).values(u"lifetime"_s).last(), u"3600"_s);
    }

    void aMessageNamesWhoHasItAndWhoHasReadIt() {
        const Cli laptop(u"ana"_s);
        QVERIFY(ana.link(laptop));
        QVERIFY(ana.succeeds({u"send"_s, m_id, u"请@ben看一下（https://example.org/p?f=[a]）です"_s}));
        const auto marks = [this](const Cli& device) {
            device.receive();
            const QJsonObject row = device.run(command("history ID")).objects().last();
            const auto names = [&row](const char* field) {
                return row[QLatin1StringView(field)].toVariant().toStringList().join(u',');
            };
            return QStringList{row["delivery"_L1].toString(), names("delivered_to"), names("read_by")}.join(
                u' ');
        };
        QCOMPARE(marks(ana), u"sent  "_s);

        const QJsonObject message = ben.run(words("receive")).objects().last();
        QCOMPARE(message["mentioned"_L1], true);
        QCOMPARE(message["links"_L1].toVariant().toStringList(), words("https://example.org/p?f=[a]"));
        QVERIFY(ben.succeeds(command("read ID")));
        QCOMPARE(marks(ana), u"sent ben ben"_s);
        QCOMPARE(cy.run(words("receive")).objects().last()["mentioned"_L1], false);
        QCOMPARE(marks(ana), u"delivered ben,cy ben"_s);
        QCOMPARE(marks(laptop), u"delivered ben,cy ben"_s);
        QVERIFY(cy.succeeds(command("read ID")));
        QCOMPARE(marks(ana), u"read ben,cy ben,cy"_s);
    }

    void aNameThatChangesHandsIsListedOnce() {
        QVERIFY(ben.succeeds(command("send ID old")) && settle() &&
                server.admin(words("remove ben")).exitCode == 0);
        const Cli newBen(u"ben"_s);
        QVERIFY(newBen.join(server.invite()) && ana.succeeds(words("info ben")) &&
                ana.succeeds(words("trust ben")));
        QCOMPARE(members(ana), words("ana cy"));

        QVERIFY(ana.succeeds(command("group add ID ben")) && newBen.succeeds(command("accept ID")));
        QVERIFY(newBen.succeeds(command("send ID new")) && ana.succeeds(command("send ID welcome")));
        for (const Cli* member : std::initializer_list<const Cli*>{&ana, &cy, &newBen})
            QCOMPARE(members(*member), words("ana ben cy"));
        QCOMPARE(history(newBen), words("new welcome"));
        const auto accounts = [this](const Cli& reader) {
            QStringList marks;
            for (const QJsonObject& row : reader.run(command("history ID")).objects()) {
                if (row["from"_L1] == "ben"_L1)
                    marks << row["account"_L1].toString(u"present"_s);
            }
            return marks;
        };
        QCOMPARE(accounts(ana), words("former present"));
        QCOMPARE(accounts(cy).last(), u"untrusted"_s);
    }

    void anEditReachesOnlyThoseWhoGotTheMessage() {
        const QString id = ana.run(command("send ID old")).values(u"id"_s).value(0);
        QVERIFY(ana.befriend(dana) && ana.succeeds(command("group add ID dana")));
        QVERIFY(ana.succeeds({u"edit"_s, id, u"older"_s}) && dana.succeeds(words("receive")));
        QCOMPARE(runSql(databaseOf(dana), "SELECT id FROM amendments").size(), 0);
        QCOMPARE(ben.receive(), words("older"));
    }

    void onlyTheOwnerAppointsAdminsAndNobodyRemovesTheOwner() {
        QCOMPARE(ownerFor(cy), u"ana"_s);
        for (const char* line : {"group promote ID cy", "group owner ID cy"})
            QVERIFY(ben.run(command(line)).failedWith(1, u"Only the group's owner"_s));
        for (const char* line : {"group remove ID ana", "group demote ID ana"})
            QVERIFY(ben.run(command(line)).failedWith(1, u"ana owns this group"_s));

        QCOMPARE(ana.run(command("group owner ID Cy")).values(u"owner"_s), words("cy"));
        QCOMPARE(ben.run(words("receive")).values(u"change"_s).last(), u"owner"_s);
        QVERIFY(ana.run(command("group demote ID ben")).failedWith(1, u"Only the group's owner"_s));
        QVERIFY(cy.succeeds(command("group remove ID ana")));
        QCOMPARE(members(ben), words("ben cy"));
        QCOMPARE(ownerFor(ben), u"cy"_s);
    }

    void whatAnAdminDidBesideTheirRemovalIsVoidAndShowsSo() {
        QVERIFY(ben.succeeds(words("receive")));
        server.stop();
        QCOMPARE(ana.run(command("--timeout 0.2 group remove ID ben")).exitCode, 75);
        QCOMPARE(ben.run(command("--timeout 0.2 group remove ID cy")).exitCode, 75);
        QVERIFY(server.start() && ben.succeeds(words("users")) && cy.succeeds(words("users")));
        QVERIFY(ana.succeeds(command("send ID back")) && settle());
        QCOMPARE(members(ana), words("ana cy"));
        QCOMPARE(members(cy), words("ana cy"));
        QVERIFY(members(ben).isEmpty());
        QCOMPARE(history(cy), words("back"));
    }

    void aHandoverThatWasMadeOfflineWaitsForTheServerAndLosesNoRemoval() {
        QVERIFY(settle());
        server.stop();
        QCOMPARE(ana.run(command("--timeout 0.2 group leave ID")).exitCode, 75);
        QCOMPARE(ben.run(command("--timeout 0.2 group remove ID cy")).exitCode, 75);
        QVERIFY(server.start() && settle());
        QCOMPARE(ownerFor(ben), u"ben"_s);
        QCOMPARE(members(ben), words("ben"));
    }

    void someoneWhoLeavesAsTheyAreHandedTheGroupPassesItOn() {
        QVERIFY(settle());
        server.stop();
        for (const Cli* leaver : {&ana, &ben})
            QCOMPARE(leaver->run(command("--timeout 0.2 group leave ID")).exitCode, 75);
        QVERIFY(server.start() && settle());
        QCOMPARE(ownerFor(cy), u"cy"_s);
    }

    void aNewcomerIsToldOfNoFormerMember() {
        QVERIFY(ben.succeeds(command("group remove ID cy")) && ana.succeeds(words("receive")));
        QVERIFY(ben.succeeds(command("group add ID dana")) && dana.succeeds(command("accept ID")));
        QCOMPARE(members(dana), words("ana ben dana"));
        // The creation without its roster, the checkpoint, and the addition.
        QCOMPARE(runSql(databaseOf(dana), "SELECT id FROM group_changes").size(), 3);
        QCOMPARE(runSql(databaseOf(dana), "SELECT id FROM peers").size(), 3);
    }

    void adminsCanKeepTheTimerToThemselves() {
        QVERIFY(cy.run(command("group timer ID admins")).failedWith(1, u"Only an admin"_s));
        QVERIFY(ana.succeeds(command("timer ID 1h")) && settle());
        server.stop();
        QCOMPARE(cy.run(command("--timeout 0.2 timer ID off")).exitCode, 75);
        QVERIFY(server.start());
        QCOMPARE(ana.run(command("group timer ID admins")).values(u"timer_set_by"_s), words("admins"));
        QVERIFY(settle() && cy.run(command("timer ID off")).failedWith(1, u"Only admins set"_s));
        for (const Cli* member : {&ben, &cy}) {
            QVERIFY(member->succeeds(command("send ID hi")));
            QCOMPARE(member->run(command("history ID")).values(u"lifetime"_s).last(), u"3600"_s);
        }
        QVERIFY(ben.succeeds(command("group timer ID all")) && cy.succeeds(command("timer ID off")));
    }

    void anyMemberCarriesOnAGroupWhoseOwnerIsGone() {
        QVERIFY(ana.succeeds(command("timer ID 1d")) && settle() &&
                server.admin(words("remove ana")).exitCode == 0);
        QVERIFY(cy.succeeds(command("send ID anyone")));
        const QJsonObject before = cy.run(words("group list")).objects().value(0);
        QCOMPARE(before["owner"_L1], QString());
        QCOMPARE(before["gone"_L1].toVariant().toStringList(), words("ana"));

        const QJsonObject next = cy.run(command("group continue ID")).objects().value(0);
        QCOMPARE(next["title"_L1], before["title"_L1]);
        QCOMPARE(next["owner"_L1], u"cy"_s);
        const QString id = next["id"_L1].toString();
        QVERIFY(ben.succeeds({u"accept"_s, id}) && ben.succeeds({u"send"_s, id, u"here"_s}));
        const QJsonObject row = cy.run(words("receive")).objects().last();
        QCOMPARE(row["text"_L1], u"here"_s);
        QCOMPARE(row["lifetime"_L1], 86400);
    }

    void aRemovedMemberReadsNothingMoreAndPostsNothing() {
        QVERIFY(cy.succeeds(words("receive")));
        server.stop();
        QCOMPARE(cy.run(command("--timeout 0.2 send ID late")).exitCode, 75);
        QVERIFY(server.start() && ana.succeeds(command("group remove ID cy")) &&
                ben.succeeds(command("send ID secret")));

        QCOMPARE(cy.run(words("receive")).values(u"change"_s), words("remove"));
        QVERIFY(cy.run(command("send ID again")).failedWith(1, u"no longer in"_s));
        QCOMPARE(ana.receive(), words("secret"));
        QCOMPARE(history(cy), words("late"));
    }

    void twoAdminsWhoActOfflineEndUpWithTheSameMembers() {
        QVERIFY(ben.succeeds(words("info dana")));
        server.stop();
        QCOMPARE(ana.run(command("--timeout 0.2 group remove ID cy")).exitCode, 75);
        QCOMPARE(ben.run(command("--timeout 0.2 group add ID dana")).exitCode, 75);
        QVERIFY(server.start() && ben.succeeds(words("users")) && ana.succeeds(words("users")) &&
                ben.succeeds(words("users")));
        for (const Cli* member : {&ana, &ben, &dana})
            QCOMPARE(members(*member), words("ana ben dana"));
        QVERIFY(members(cy).isEmpty());
        QVERIFY(ana.succeeds(command("send ID settled")) && dana.succeeds(command("group accept ID")));
        QCOMPARE(history(dana), words("settled"));
    }

    void peopleLeaveOrAreRemovedFromTheServerAndTheRestGoOn() {
        QVERIFY(ana.succeeds(command("group leave ID")) && server.admin(words("remove ben")).exitCode == 0);
        QCOMPARE(cy.run(command("send ID alone")).exitCode, 0);
        QCOMPARE(members(cy), words("cy"));
        QVERIFY(ana.receive().isEmpty());
    }
};

QTEST_GUILESS_MAIN(GroupsTest)
#include "groups_test.moc"
