#include "tests/e2e/newsroom.h"
#include "tests/support/raw_database.h"

#include <QJsonArray>

using namespace sotto;
using namespace sotto::test;

/// Ben backs up, life goes on, and he restores the backup or puts a copy of his profile back.
class RestoringTest : public QObject, Newsroom {
    Q_OBJECT

    Cli cy{u"cy"_s};
    Cli dan{u"dan"_s};
    QTemporaryDir m_files;
    QString m_group;

    QString backup() const { return m_files.filePath(u"ben.backup"_s); }
    bool backUp() const { return ben.succeeds({u"backup"_s, backup()}); }

    static bool comeOnline(const QList<const Cli*>& members) {
        return std::ranges::all_of(members,
                                   [](const Cli* member) { return member->succeeds(words("receive")); });
    }

    static QString sent(const Cli& author, const QString& to, const QString& text) {
        return author.run({u"send"_s, to, text}).values(u"id"_s).value(0);
    }

    static QStringList typesIn(const Cli& member, const QString& with) {
        return member.run({u"history"_s, with}).values(u"type"_s);
    }

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(open({&cy, &dan}) && ana.befriend(ben));
        m_group = ana.run(words("group create Desk ben cy")).values(u"id"_s).value(0);
        QVERIFY(cy.succeeds({u"accept"_s, m_group}) && comeOnline({&ben, &ana}) && save());
    }

    void init() { QVERIFY(restore()); }

    void whatNoDeviceHadConfirmedArrives() {
        QVERIFY(backUp() && ana.send(ben, u"direct"_s) && cy.succeeds({u"send"_s, m_group, u"shared"_s}) &&
                dan.succeeds(words("request ben unknown")));
        const Cli fresh(u"ben"_s);
        QVERIFY(fresh.succeeds({u"restore"_s, backup()}) && comeOnline({&ana, &cy, &dan, &fresh, &ana}));
        QCOMPARE(fresh.history(ana), words("direct"));
        QCOMPARE(messageTexts(fresh.run({u"history"_s, m_group})), words("shared"));
        QCOMPARE(fresh.run(words("history dan")).values(u"text"_s), words("unknown"));
        QCOMPARE(ana.run(words("search direct")).values(u"delivery"_s), words("delivered"));
    }

    void anAnswerThatOnlyTheOldDeviceHadIsLearntAgain() {
        QVERIFY(ben.succeeds(words("request cy")) && backUp() && cy.succeeds(words("accept ben")) &&
                comeOnline({&ben, &cy}));
        const Cli fresh(u"ben"_s);
        QVERIFY(fresh.succeeds({u"restore"_s, backup()}) && comeOnline({&cy}) && fresh.send(cy, u"hello"_s));
        QVERIFY(cy.send(ben, u"hi"_s));
        QCOMPARE(fresh.receive(), words("hi"));
        QCOMPARE(cy.history(ben), words("hello hi"));
    }

    void whatWasAmendedSinceStaysSoAndWhatIsGoneLeavesAGapRow() {
        const QString wrong = sent(ana, u"ben"_s, u"wrong"_s);
        const QString typo = sent(ana, u"ben"_s, u"tpyo"_s);
        QVERIFY(backUp() && ana.succeeds({u"delete"_s, wrong}) &&
                ana.succeeds({u"edit"_s, typo, u"typo"_s}) && ana.send(ben, u"only on the old disk"_s) &&
                comeOnline({&ben, &ana}));
        const Cli fresh(u"ben"_s);
        QVERIFY(fresh.succeeds({u"restore"_s, backup()}) && comeOnline({&ana, &fresh}));
        QCOMPARE(fresh.history(ana), words("typo"));
        QCOMPARE(typesIn(fresh, u"ana"_s), words("request reply deleted message lost"));
    }

    void nothingGoesToAGroupBeforeItsPresentMembersAreKnown() {
        QVERIFY(backUp() && ana.succeeds({u"group"_s, u"remove"_s, m_group, u"cy"_s}) &&
                ana.succeeds({u"timer"_s, m_group, u"7d"_s}) && comeOnline({&ben, &ana}));
        const Cli fresh(u"ben"_s);
        QVERIFY(fresh.succeeds({u"restore"_s, backup()}));
        const auto waiting = [this] { return runSql(serverDatabase(), "SELECT id FROM envelopes").size(); };
        const auto before = waiting();
        QVERIFY(fresh.run({u"send"_s, m_group, u"secret"_s}).failedWith(75, u"outbox"_s));
        QCOMPARE(waiting(), before);

        QVERIFY(comeOnline({&ana, &fresh, &ana, &cy}));
        for (const Cli* member : {&std::as_const(ana), &fresh})
            QCOMPARE(member->run(words("search secret")).objects().value(0)["lifetime"_L1], 7 * 86'400);
        QVERIFY(!cy.run(words("search secret")).out.contains("secret"));
        QCOMPARE(fresh.run(words("group list")).objects().value(0)["members"_L1].toArray(),
                 (QJsonArray{u"ana"_s, u"ben"_s}));
    }

    void whatWaitedInTheOldOutboxLeaves() {
        server.stop();
        QCOMPARE(ben.run(words("--timeout 0.2 send ana unsent")).exitCode, 75);
        QVERIFY(backUp() && server.start());
        const Cli fresh(u"ben"_s);
        QVERIFY(fresh.succeeds({u"restore"_s, backup()}));
        QCOMPARE(ana.receive(), words("unsent"));
        QVERIFY(comeOnline({&fresh}));
        QCOMPARE(fresh.run(words("search unsent")).values(u"delivery"_s), words("delivered"));
    }

    void whatAReplacedDeviceSentToAStrangerIsRead() {
        QVERIFY(backUp() && ben.succeeds(words("request dan early")));
        QVERIFY(Cli(u"ben"_s).succeeds({u"restore"_s, backup()}));
        QCOMPARE(dan.run(words("receive")).values(u"text"_s), words("early"));
    }

    void aRestoredDeviceCatchesUpWithItsSibling() {
        const Cli laptop(u"ben"_s);
        QVERIFY(backUp() && ben.link(laptop) && laptop.succeeds(words("device-name Laptop")));
        const QString typo = sent(ben, u"ana"_s, u"tpyo"_s);
        QVERIFY(ben.succeeds({u"edit"_s, typo, u"typo"_s}) && ana.send(ben, u"since"_s) &&
                dan.befriend(ben) && dan.send(ben, u"new"_s) && ben.succeeds(words("block cy")) &&
                ben.succeeds(words("group create Later dan")));
        QVERIFY(comeOnline({&ben, &laptop, &ana, &dan}));

        const Cli fresh(u"ben"_s);
        QVERIFY(fresh.succeeds({u"restore"_s, backup()}) && comeOnline({&laptop, &fresh, &ana, &fresh}));
        QCOMPARE(fresh.history(ana), words("typo since"));
        QCOMPARE(typesIn(fresh, u"ana"_s), typesIn(laptop, u"ana"_s));
        QCOMPARE(fresh.history(dan), words("new"));
        QCOMPARE(fresh.stateOf(dan), u"accepted"_s);
        QCOMPARE(fresh.stateOf(cy), u"blocked"_s);
        QVERIFY(fresh.run(words("group list")).values(u"title"_s).contains(u"Later"_s));
        QCOMPARE(fresh.run(words("devices")).values(u"name"_s).value(0), u"Laptop"_s);
    }

    void aProfileThatIsPutBackNoticesWithoutAnyoneWriting() {
        QVERIFY(copyFolder(ben.profilePath(), m_files.filePath(u"copy"_s)));
        QVERIFY(ana.send(ben, u"confirmed"_s) && comeOnline({&ben, &ana}));
        QVERIFY(copyFolder(m_files.filePath(u"copy"_s), ben.profilePath()) &&
                comeOnline({&ben, &ana, &ben, &ana, &ben}));
        QCOMPARE(ben.history(ana), words("confirmed"));
    }

    void devicesHaveNamesAndALastSeenDate() {
        const Cli laptop(u"ben"_s);
        const QDateTime before = QDateTime::currentDateTime();
        QVERIFY(ben.link(laptop) && laptop.succeeds({u"device-name"_s, u"Zoë's <b>laptop"_s}));
        QVERIFY(laptop.run({u"device-name"_s, u"two\nlines"_s}).failedWith(1, u"one line"_s));
        const Outcome devices = ben.run(words("devices"));
        QCOMPARE(devices.values(u"name"_s),
                 (QStringList{QSysInfo::machineHostName().section(u'.', 0, 0), u"Zoë's <b>laptop"_s}));
        for (const QString& seen : devices.values(u"last_seen"_s))
            QVERIFY(QDateTime::fromString(seen, Qt::ISODateWithMs) >= before);
        // The history's upload has gone again.
        QCOMPARE(server.admin(words("status --json")).objects().value(0)["files"_L1], 0);
    }

    void aDeviceThatDiesWhileItLinksIsNotListed() {
        const auto primary = ben.start(words("link"));
        QVERIFY(primary->waitForOutput("\n"));
        const Cli laptop(u"ben"_s);
        const auto joining = laptop.start({u"join"_s, primary->soFar().values(u"link"_s).value(0)});
        QVERIFY(QTest::qWaitFor(
            [this] { return !runSql(serverDatabase(), "SELECT 1 FROM link_notes WHERE step = 3").isEmpty(); },
            PatienceMs));
        joining->kill();
        QCOMPARE(primary->finish().exitCode, 1);
        QCOMPARE(ben.run(words("devices")).values(u"id"_s), words("1"));
    }
};

QTEST_GUILESS_MAIN(RestoringTest)
#include "restoring_test.moc"
