#include "tests/e2e/newsroom.h"

using namespace sotto;
using namespace sotto::test;

class ContactsTest : public QObject, Newsroom {
    Q_OBJECT

    static QJsonObject info(const Cli& asker, const Cli& other) {
        return asker.run({u"info"_s, other.name}).objects().value(0);
    }

private Q_SLOTS:
    void initTestCase() { QVERIFY(open() && save()); }
    void init() { QVERIFY(restore()); }

    void listsUsersWithPresence() {
        const Outcome alone = ana.run(words("users"));
        QCOMPARE(alone.values(u"name"_s), words("ana ben"));
        QCOMPARE(alone.values(u"online"_s), words("true false"));
        const auto listening = ben.start(words("receive --follow"));
        QVERIFY(ana.succeeds(words("request ben")));
        QVERIFY(listening->waitForOutput("request"));
        QCOMPARE(ana.run(words("users BE")).values(u"online"_s), words("true"));
        QVERIFY(ana.run(words("users nobody")).out.isEmpty());
    }

    void aRequestIsAcceptedAndOnlyThenCanPeopleWrite() {
        QCOMPARE(ana.stateOf(ben), u"none"_s);
        QVERIFY(ana.run(words("send ben early")).failedWith(1, u"Send a request first"_s));
        QVERIFY(ana.succeeds({u"request"_s, u"Ben"_s, u"It's Ana"_s}));
        QCOMPARE(ana.stateOf(ben), u"requested"_s);
        QVERIFY(ana.run(words("send ben early")).failedWith(1, u"has not accepted"_s));

        const QJsonObject request = ben.run(words("receive")).objects().value(0);
        QCOMPARE(request["type"_L1], "request"_L1);
        QCOMPARE(request["from"_L1], "ana"_L1);
        QCOMPARE(request["text"_L1], "It's Ana"_L1);
        QCOMPARE(ben.stateOf(ana), u"pending"_s);
        QVERIFY(ben.run(words("send ana early")).failedWith(1, u"Accept it first"_s));
        QVERIFY(ben.succeeds(words("accept ana")));

        const Outcome sent = ana.run(words("send ben hello"));
        QCOMPARE(ana.run(words("receive")).values(u"accepted"_s), words("true"));
        const Outcome received = ben.run(words("receive"));
        QCOMPARE(messageTexts(received), words("hello"));
        QCOMPARE(received.values(u"id"_s), sent.values(u"id"_s));
        QCOMPARE(ana.run(words("history ben --limit 1")).values(u"delivery"_s), words("sent"));
        QVERIFY(ana.receive().isEmpty() && ben.receive().isEmpty());
        QCOMPARE(ana.run(words("history ben --limit 1")).values(u"delivery"_s), words("delivered"));
        QCOMPARE(ana.run(words("history ben")).values(u"id"_s),
                 ben.run(words("history ana")).values(u"id"_s));
    }

    void aSecondRequestStaysUnseenUntilTheFirstIsAccepted() {
        QVERIFY(ana.succeeds(words("request ben first")) && ana.succeeds(words("request ben second")));
        QCOMPARE(ben.run(words("receive")).values(u"text"_s), words("first"));
        QCOMPARE(ben.run(words("history ana")).values(u"text"_s), words("first"));
        QVERIFY(ben.succeeds(words("accept ana")));
        QCOMPARE(ben.run(words("receive")).values(u"text"_s), words("second"));
    }

    void aDeclineIsToldAndCanBeTakenBack() {
        QVERIFY(ben.run(words("decline ana")).failedWith(1, u"no request"_s));
        QVERIFY(ana.succeeds(words("request ben")) && ben.succeeds(words("decline ana")));
        QCOMPARE(ana.run(words("receive")).values(u"accepted"_s), words("false"));
        QCOMPARE(ana.stateOf(ben), u"declined"_s);
        QVERIFY(ana.run(words("send ben hi")).failedWith(1, u"declined"_s));
        QVERIFY(ben.succeeds(words("accept ana")) && ana.send(ben, u"hi"_s));
    }

    void aBlockDropsSilentlyUntilItIsLifted() {
        QVERIFY(ana.befriend(ben) && ben.succeeds(words("block ana")));
        QVERIFY(ana.send(ben, u"dropped"_s));
        QVERIFY(ben.run(words("receive")).out.isEmpty());
        QCOMPARE(ben.stateOf(ana), u"blocked"_s);
        QCOMPARE(ana.stateOf(ben), u"accepted"_s);
        QVERIFY(ben.run(words("send ana hi")).failedWith(1, u"blocked"_s));
        QVERIFY(ben.succeeds(words("unblock ana")) && ana.send(ben, u"seen"_s) && settle());
        QCOMPARE(ben.history(ana), words("seen"));
    }

    void bothSeeOneSafetyNumber() {
        const QString number = info(ben, ana)["safety_number"_L1].toString();
        QString wrong = number;
        wrong[0] = wrong[0] == u'0' ? u'1' : u'0';
        QVERIFY(ana.run({u"verify"_s, u"ben"_s, wrong}).failedWith(1, u"not your safety number"_s));
        QVERIFY(ana.run(words("verify ben 12345")).failedWith(1, u"60 digits"_s));
        QCOMPARE(info(ana, ben)["verified"_L1], false);
        QVERIFY(ana.succeeds({u"verify"_s, u"ben"_s, QString(number).replace(23, 1, "\r\n"_L1)}));
        QCOMPARE(info(ana, ben)["verified"_L1], true);
    }

    void aChangedKeyStopsSendingAndGetsNothingOld() {
        QVERIFY(ana.befriend(ben) && ana.send(ben, u"for the old key"_s));
        const QString oldNumber = info(ana, ben)["safety_number"_L1].toString();
        QVERIFY(ana.succeeds({u"verify"_s, u"ben"_s, oldNumber}));
        server.stop();
        QCOMPARE(ana.run(words("--timeout 0.3 send ben queued")).exitCode, 75);
        QVERIFY(server.start());
        const Cli newBen(u"ben"_s);
        QVERIFY(server.admin(words("remove ben")).exitCode == 0 && newBen.join(server.invite()));
        QVERIFY(ben.run(words("receive")).failedWith(1, u"removed"_s));

        QVERIFY(ana.run(words("send ben secret")).failedWith(1, u"key has changed"_s));
        QVERIFY(newBen.succeeds(words("request ana again")));
        QCOMPARE(ana.run(words("receive")).values(u"type"_s), words("key_changed request"));
        QVERIFY(ana.run(words("accept ben")).failedWith(1, u"key has changed"_s));
        const QJsonObject changed = info(ana, newBen);
        QCOMPARE(changed["verified"_L1], false);
        QVERIFY(changed["safety_number"_L1] != oldNumber);

        QVERIFY(ana.succeeds(words("trust ben")) && ana.succeeds(words("accept ben")) &&
                ana.send(newBen, u"new"_s));
        QVERIFY(newBen.send(ana, u"answer"_s) && ana.succeeds(words("receive")));
        QCOMPARE(newBen.history(ana), words("new answer"));
        QCOMPARE(ana.history(ben), (QStringList{u"for the old key"_s, u"queued"_s, u"new"_s, u"answer"_s}));
        QVERIFY(ana.run(words("history ben")).values(u"delivery"_s).contains("failed"_L1));
    }

    void unknownPeopleAreNamed() {
        for (const char* line :
             {"info cy", "request cy", "send cy hi", "accept cy", "block cy", "history cy"})
            QVERIFY2(ana.run(words(line)).failedWith(1, u"Unknown user"_s), line);
        QVERIFY(ana.run(words("request ana")).failedWith(1, u"your own name"_s));
    }
};

QTEST_GUILESS_MAIN(ContactsTest)
#include "contacts_test.moc"
