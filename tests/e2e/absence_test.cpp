#include "tests/e2e/newsroom.h"
#include "tests/support/raw_database.h"

#include <QJsonArray>

using namespace sotto;
using namespace sotto::test;

/// Whatever shows as sent reaches every device that it is for, or both ends are told.
class AbsenceTest : public QObject, Newsroom {
    Q_OBJECT

    Cli cy{u"cy"_s};
    Cli dan{u"dan"_s};
    Cli laptop{u"ben"_s};
    QTemporaryDir m_laptopCopy;
    QString m_group;

    bool configure(const QByteArray& settings) {
        QFile file(server.dataPath() + "/server.conf"_L1);
        server.stop();
        return file.open(QIODevice::WriteOnly) && file.write(settings) == settings.size() && file.flush() &&
               server.start();
    }

    /// Every clock stands that far ahead from now on, and the server starts again.
    bool passDays(int days) {
        const std::array variables{std::pair("LD_PRELOAD", QByteArray(SOTTO_FAKETIME)),
                                   std::pair("FAKETIME_DONT_FAKE_MONOTONIC", "1"_ba),
                                   std::pair("FAKETIME", QByteArray('+' + QByteArray::number(days) + 'd'))};
        for (const auto& [name, value] : variables) {
            days > 0 ? qputenv(name, value) : qunsetenv(name);
            for (Cli* member : {&ana, &ben, &cy, &dan, &laptop})
                member->environment.insert(QString::fromLatin1(name),
                                           qEnvironmentVariable(name, days > 0 ? QString() : u""_s));
        }
        server.stop();
        return server.start();
    }

    /// The sweep leaves no envelope with content.
    bool mailHasExpired() {
        return QTest::qWaitFor(
            [this] {
                return runSql(serverDatabase(), "SELECT 1 FROM envelopes WHERE length(envelope) > 89")
                    .isEmpty();
            },
            PatienceMs);
    }

    static bool comeOnline(const QList<const Cli*>& members) {
        return std::ranges::all_of(members,
                                   [](const Cli* member) { return member->succeeds(words("receive")); });
    }

    static QString sent(const Cli& author, const QString& to, const QString& text) {
        return author.run({u"send"_s, to, text}).values(u"id"_s).value(0);
    }

    static QJsonObject lastRow(const Cli& member, const QString& with) {
        return member.run({u"history"_s, with, u"--limit"_s, u"1"_s}).objects().value(0);
    }

    /// All that Ben misses: Ana amends what he has and writes more, Dan asks, and his laptop blocks Cy.
    void goOnWithoutBen() {
        const QString wrong = sent(ana, u"ben"_s, u"wrong"_s);
        const QString typo = sent(ana, u"ben"_s, u"tpyo"_s);
        QVERIFY(comeOnline({&ben, &laptop}));
        QVERIFY(ana.succeeds({u"delete"_s, wrong}) && ana.succeeds({u"edit"_s, typo, u"typo"_s}) &&
                ana.send(ben, u"while away"_s) && ana.succeeds(words("timer ben 300d")));
        QVERIFY(ana.succeeds({u"group"_s, u"remove"_s, m_group, u"cy"_s}) &&
                ana.succeeds({u"send"_s, m_group, u"without cy"_s}));
        QVERIFY(dan.succeeds(words("request ben hello")) && laptop.succeeds(words("block cy")));
    }

    void checkThatBenHasItAll() {
        QCOMPARE(ben.history(ana), (QStringList{u"typo"_s, u"while away"_s}));
        QVERIFY(!ben.run(words("history ana")).values(u"type"_s).contains(u"lost"_s));
        QCOMPARE(messageTexts(ben.run({u"history"_s, m_group})), QStringList{u"without cy"_s});
        QCOMPARE(ben.run(words("group list")).objects().value(0)["members"_L1].toArray(),
                 (QJsonArray{u"ana"_s, u"ben"_s}));
        QCOMPARE(lastRow(ben, u"dan"_s)["text"_L1], u"hello"_s);
        QCOMPARE(ben.stateOf(cy), u"blocked"_s);
        QVERIFY(ben.send(ana, u"back"_s));
        QCOMPARE(lastRow(ben, u"ana"_s)["lifetime"_L1], 300 * 86'400);
    }

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(open({&cy, &dan}) && ana.befriend(ben) && ana.befriend(cy) && ben.befriend(cy));
        m_group = ana.run(words("group create Desk ben cy")).values(u"id"_s).value(0);
        QVERIFY(ben.link(laptop));
        QVERIFY(comeOnline({&cy, &ana, &ben, &laptop}) && save() &&
                copyFolder(laptop.profilePath(), m_laptopCopy.filePath(u"profile"_s)));
    }

    void init() {
        QVERIFY(passDays(0) && restore() &&
                copyFolder(m_laptopCopy.filePath(u"profile"_s), laptop.profilePath()));
    }

    void fourHundredDaysAwayLoseNothingThoughNobodyElseComesBack() {
        goOnWithoutBen();
        QVERIFY(passDays(400) && comeOnline({&ben}));
        checkThatBenHasItAll();
    }

    void whatHasExpiredIsSentAgainWhenItsDeviceReturns() {
        QVERIFY(configure("retention = 30d\n"));
        goOnWithoutBen();
        QVERIFY(passDays(400) && mailHasExpired());
        QVERIFY(comeOnline({&ben, &ana, &dan, &laptop, &ben}));
        checkThatBenHasItAll();
    }

    void aTimerThatTheWriterMissedHoldsAtBothEnds() {
        QVERIFY(configure("retention = 30d\n") && ana.succeeds(words("timer ben 300d")));
        QVERIFY(passDays(40) && mailHasExpired() && ben.send(ana, u"unaware"_s));
        QVERIFY(comeOnline({&ana, &ben}));
        QCOMPARE(lastRow(ana, u"ben"_s)["lifetime"_L1], 300 * 86'400);
        QCOMPARE(ben.run(words("search unaware")).objects().value(0)["lifetime"_L1], 300 * 86'400);
    }

    void whatHasDisappearedAtItsWriterLeavesAGapRow() {
        QVERIFY(configure("retention = 30d\n") && ana.succeeds(words("timer ben 1h")));
        const QString id = sent(ana, u"ben"_s, u"fleeting"_s);
        QVERIFY(passDays(40) && mailHasExpired() && comeOnline({&ben, &ana, &ben}));
        QCOMPARE(lastRow(ben, u"ana"_s)["type"_L1], u"lost"_s);
        QCOMPARE(lastRow(ben, u"ana"_s)["id"_L1], id);
    }

    void whatHasExpiredFromSomeoneWhoIsGoneLeavesAGapRow() {
        QVERIFY(configure("retention = 30d\n") && ana.send(ben, u"farewell"_s));
        QCOMPARE(server.admin(words("remove ana")).exitCode, 0);
        QVERIFY(passDays(40) && mailHasExpired() && comeOnline({&ben}));
        QCOMPARE(lastRow(ben, u"ana"_s)["type"_L1], u"lost"_s);
    }

    void whatWaitedForSomeoneWhoIsRemovedShowsAsFailed() {
        QVERIFY(ana.send(cy, u"unread"_s) && ana.succeeds({u"send"_s, m_group, u"partly"_s}));
        QCOMPARE(server.admin(words("remove cy")).exitCode, 0);
        QVERIFY(comeOnline({&ben, &ana}) && passDays(1) && comeOnline({&ana}));
        QCOMPARE(lastRow(ana, u"cy"_s)["delivery"_L1], u"failed"_s);
        QCOMPARE(lastRow(ana, m_group)["delivery"_L1], u"sent"_s);
        QCOMPARE(lastRow(ana, m_group)["delivered_to"_L1].toArray(), QJsonArray{u"ben"_s});
        QCOMPARE(lastRow(ana, m_group)["failed_for"_L1].toArray(), QJsonArray{u"cy"_s});
    }

    void writingWhileBeingRemovedFromAGroupFailsAndLeavesAGapRow() {
        server.stop();
        QCOMPARE(cy.run({u"--timeout"_s, u"0.2"_s, u"send"_s, m_group, u"too late"_s}).exitCode, 75);
        QVERIFY(server.start() && ana.succeeds({u"group"_s, u"remove"_s, m_group, u"cy"_s}));
        QVERIFY(comeOnline({&cy}));
        const QJsonObject row = cy.run(words("search late")).objects().value(0);
        QCOMPARE(row["delivery"_L1], u"failed"_s);
        QVERIFY(comeOnline({&ben, &cy}));
        const Outcome history = ben.run({u"history"_s, m_group});
        QVERIFY(messageTexts(history).isEmpty());
        QCOMPARE(history.values(u"type"_s).value(history.values(u"id"_s).indexOf(row["id"_L1].toString())),
                 u"lost"_s);
        QCOMPARE(cy.run(words("search late")).values(u"delivery"_s), words("failed"));
    }

    void writingWhileBeingRemovedFromTheServerFails() {
        server.stop();
        QCOMPARE(cy.run(words("--timeout 0.2 send ana stranded")).exitCode, 75);
        QCOMPARE(server.admin(words("remove cy")).exitCode, 0);
        QVERIFY(server.start() && cy.run(words("receive")).failedWith(1, u"removed"_s));
        QCOMPARE(lastRow(cy, u"ana"_s)["delivery"_L1], u"failed"_s);
    }

    void aFullMailboxHoldsUpNobodyElse() {
        QVERIFY(configure("mailbox_share = 1M\n"));
        QCOMPARE(ana.run(words("send cy --lines"), asLines(numbered(QString(60'000, u'x'), 18))).exitCode,
                 75);
        // Dan has no channel yet, so his copy takes longest.
        QCOMPARE(ana.run({u"group"_s, u"add"_s, m_group, u"dan"_s}).exitCode, 75);
        QVERIFY(ana.run({u"send"_s, m_group, u"news"_s}).failedWith(75, u"cy's mailbox is full"_s));
        QCOMPARE(ben.receive(), words("news"));
        QVERIFY(dan.succeeds({u"accept"_s, m_group}));
        QCOMPARE(dan.receive(), words("news"));

        QVERIFY(comeOnline({&cy, &ana, &cy}));
        QCOMPARE(cy.history(ana).size(), 18);
        QCOMPARE(messageTexts(cy.run({u"history"_s, m_group})), words("news"));
    }
};

QTEST_GUILESS_MAIN(AbsenceTest)
#include "absence_test.moc"
