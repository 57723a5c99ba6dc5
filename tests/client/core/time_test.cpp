#include "tests/client/core/live_client.h"
#include "tests/e2e/newsroom.h"
#include "tests/support/raw_database.h"
#include "tests/support/tcp_proxy.h"

using namespace sotto;
using namespace sotto::test;
using std::chrono::days;

/// Wrong clocks, long absences and silent links.
class TimeTest : public QObject, Newsroom {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { QVERIFY(open() && ana.befriend(ben) && save()); }
    void init() { QVERIFY(restore()); }

    void anAnswerShowsAfterAMessageFromAClockThatWasAhead() {
        LiveClient live(ana, 3h);
        QVERIFY(live.send(ben, u"question"_s) && live.settle());
        live.clockError = {};
        QVERIFY(ben.send(ana, u"answer"_s));
        QTRY_COMPARE(live.last(ben).text, u"answer"_s);
        QCOMPARE(ben.history(ana), words("question answer"));
        const QString shown = ben.run(words("history ana --limit 2")).values(u"time"_s).first();
        QVERIFY(QDateTime::fromString(shown, Qt::ISODateWithMs) <= QDateTime::currentDateTime());
    }

    void loginWorksInAnyYear() {
        for (const QString& date : {u"2001-01-01 00:00:00"_s, u"2150-01-01 00:00:00"_s}) {
            const QStringList command{
                date, Program::path(u"sotto-cli"_s), u"--profile"_s, ana.profilePath(), u"send"_s, u"ben"_s,
                date};
            QCOMPARE(Program(u"/usr/bin/faketime"_s, command, ana.environment).finish().exitCode, 0);
            QVERIFY(
                ana.run(words("history ben --limit 1")).values(u"time"_s).first().startsWith(date.left(3)));
            QCOMPARE(ben.receive(), QStringList{date});
        }
    }

    void theSignedPrekeyRotatesAndTheOldOneGoesOnlyOnceTheMailboxIsRead() {
        const auto signedPrekeys = [this] {
            return runSql(databaseOf(ben), "SELECT id FROM prekeys WHERE kind = 1");
        };
        const QVariant first = signedPrekeys().first();
        const Cli cy(u"cy"_s);
        QVERIFY(cy.join(server.invite()) && cy.succeeds(words("request ben old")));
        QVERIFY(LiveClient(ben, days(400)).settle());
        QCOMPARE(signedPrekeys().size(), 2);
        QCOMPARE(LiveClient(ben, days(400)).last(cy).text, u"old"_s);
        // The calendar alone erases nothing.
        QCOMPARE(LiveClient(ben, days(408)).last(cy).text, u"old"_s);
        QVERIFY(signedPrekeys().contains(first));
        QVERIFY(LiveClient(ben, days(408)).settle());
        QVERIFY(!signedPrekeys().contains(first));
    }

    void aReminderBringsBackALastEnvelopeThatWasDroppedHoweverLate() {
        QVERIFY(ana.send(ben, u"dropped"_s) && ana.succeeds(words("users")));
        server.stop();
        runSql(serverDatabase(), "DELETE FROM envelopes");
        QVERIFY(server.start());
        const LiveClient later(ana, days(400));
        QVERIFY(later.settle());
        const auto follower = ben.start(words("receive --follow"));
        QVERIFY(follower->waitForOutput("dropped"));
        follower->terminate();
        QCOMPARE(ben.run(words("history ana")).values(u"type"_s), words("request reply message"));
    }

    void aDeadLinkShowsAsOfflineAndTheMessageArrivesOnce() {
        TcpProxy proxy(server.port());
        QVERIFY(ana.succeeds({u"server"_s, proxy.address()}));
        {
            const LiveClient live(ana);
            QVERIFY(live.settle());
            proxy.freeze();
            QVERIFY(live.send(ben, u"once"_s));
            QVERIFY(QTest::qWaitFor([&] { return !live->connectivity().isOnline(); }, 45'000));
            QCOMPARE(live.last(ben).delivery, core::DeliveryState::Sending);
        }
        proxy.thaw();
        const LiveClient restarted(ana);
        QVERIFY(restarted.settle());
        QCOMPARE(restarted.last(ben).delivery, core::DeliveryState::Sent);
        QCOMPARE(ben.receive(), words("once"));
        QTRY_COMPARE(restarted.last(ben).delivery, core::DeliveryState::Delivered);
    }
};

QTEST_GUILESS_MAIN(TimeTest)
#include "time_test.moc"
