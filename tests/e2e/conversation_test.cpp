#include "tests/e2e/newsroom.h"
#include "tests/support/raw_database.h"

#include <QJsonArray>

using namespace sotto;
using namespace sotto::test;

class ConversationTest : public QObject, Newsroom {
    Q_OBJECT

    static QString sent(const Cli& sender, const QStringList& arguments) {
        return sender.run(words("send") + arguments).values(u"id"_s).value(0);
    }

private Q_SLOTS:
    void initTestCase() { QVERIFY(open() && ana.befriend(ben) && save()); }
    void init() { QVERIFY(restore()); }

    void theSameEmojiFromTwoKeyboardsIsOneReaction() {
        const QString id = sent(ana, words("ben hello"));
        QVERIFY(ana.succeeds({u"react"_s, id, u"\u2764"_s}) && ben.succeeds(words("receive")) &&
                ben.succeeds({u"react"_s, id, u"\u2764\ufe0f"_s}));
        const QJsonObject reactions =
            ben.run(words("history ana")).objects().last()["reactions"_L1].toObject();
        QCOMPARE(reactions, QJsonObject({{u"ana"_s, u"\u2764\ufe0f"_s}, {u"ben"_s, u"\u2764\ufe0f"_s}}));
    }

    void messagesAreQuotedEditedReactedToAndDeleted() {
        const QString id = sent(ana, words("ben teh"));
        QCOMPARE(ben.receive(), words("teh"));
        QVERIFY(ben.succeeds({u"send"_s, u"ana"_s, u"typo"_s, u"--reply"_s, id}) &&
                ben.succeeds({u"react"_s, id, u"👍🏽"_s}));
        QVERIFY(ben.run({u"edit"_s, id, u"mine"_s}).failedWith(1, u"Only its author"_s));
        QVERIFY(ben.run({u"delete"_s, id}).failedWith(1, u"Only its author"_s));
        QVERIFY(ben.run({u"react"_s, id, u"yes"_s}).failedWith(1, u"one emoji"_s));
        QVERIFY(ana.run(words("edit 1234 x")).failedWith(1, u"no such message"_s));
        QVERIFY(ana.succeeds({u"edit"_s, id, u"the"_s}));
        QCOMPARE(ana.run(words("receive")).values(u"type"_s), words("message reaction"));
        QCOMPARE(ben.run(words("receive")).values(u"target"_s), QStringList{id});

        const QList<QJsonObject> rows = ben.run(words("history ana --limit 2")).objects();
        QCOMPARE(rows[0]["text"_L1], "the"_L1);
        QCOMPARE(rows[0]["edited"_L1], true);
        QCOMPARE(rows[0]["reactions"_L1]["ben"_L1], u"👍🏽"_s);
        QCOMPARE(rows[1]["quote"_L1]["text"_L1], "the"_L1);

        QVERIFY(ana.succeeds({u"delete"_s, id}));
        QCOMPARE(ben.run(words("receive")).values(u"type"_s), words("delete"));
        for (const Outcome& after :
             {ben.run(words("history ana --limit 2")), ana.run(words("history ben --limit 2"))}) {
            QCOMPARE(after.values(u"type"_s), words("deleted message"));
            QVERIFY(!after.out.contains("\"the\"") && !after.out.contains("reactions"));
        }
    }

    void whatWasDeletedIsNeverSentAgain() {
        const QString id = sent(ana, words("ben regret"));
        server.stop();
        runSql(serverDatabase(), "DELETE FROM envelopes");
        QVERIFY(server.start() && ana.succeeds({u"delete"_s, id}) && ben.succeeds(words("users")) &&
                ana.succeeds(words("users")));
        QVERIFY(ben.run(words("receive")).out.isEmpty());
    }

    void aMessageWithATimerIsGoneWhenTheProfileOpensAgain() {
        QVERIFY(ana.run(words("timer ben soon")).failedWith(1, u"no timer"_s));
        QVERIFY(ana.succeeds(words("timer ben 1h")));
        const QString id = sent(ben, words("ana fleeting"));
        QVERIFY(ana.succeeds(words("timer ben off")) &&
                ana.succeeds({u"send"_s, u"ben"_s, u"stays"_s, u"--reply"_s, id}));
        const auto laterHistory = [](const Cli& reader, const Cli& with) {
            return Program(u"/usr/bin/faketime"_s,
                           {u"+2 hours"_s, Program::path(u"sotto-cli"_s), u"--json"_s, u"--profile"_s,
                            reader.profilePath(), u"history"_s, with.name},
                           reader.environment)
                .finish();
        };
        // Nobody loses a message that they have not seen.
        QCOMPARE(messageTexts(laterHistory(ana, ben)), words("fleeting stays"));
        QCOMPARE(ana.receive(), words("fleeting"));

        const QByteArray sealed =
            runSql(databaseOf(ana), "SELECT sealed FROM messages WHERE lifetime > 0").value(0).toByteArray();
        QVERIFY(contentsOf(ana.profilePath()).contains(sealed));
        const Outcome rows = laterHistory(ana, ben);
        QCOMPARE(messageTexts(rows), words("stays"));
        QVERIFY(!rows.out.contains("fleeting") && !contentsOf(ana.profilePath()).contains(sealed));
        QVERIFY(messageTexts(laterHistory(ben, ana)).isEmpty());
    }

    void receiptsCanBeTurnedOff() {
        const auto lastState = [this] {
            return ana.succeeds(words("users"))
                       ? ana.run(words("history ben --limit 1")).values(u"delivery"_s)
                       : QStringList();
        };
        const auto benReads = [this] {
            return ana.send(ben, u"hi"_s) && ben.succeeds(words("receive")) &&
                   ben.succeeds(words("read ana"));
        };
        QVERIFY(benReads());
        QCOMPARE(lastState(), words("read"));
        QVERIFY(ben.succeeds(words("privacy read-receipts off")) &&
                ben.succeeds(words("privacy delivery-receipts off")) && benReads());
        QCOMPARE(lastState(), words("sent"));
    }

    void contactsSeeADisplayName() {
        QVERIFY(ana.run({u"display-name"_s, u"two\nlines"_s}).failedWith(1, u"one line"_s));
        QVERIFY(ana.run({u"avatar"_s, Program::path(u"sotto-cli"_s)}).failedWith(1, u"PNG or JPEG"_s));
        QVERIFY(ana.succeeds({u"display-name"_s, u"Ana Ñ 编辑"_s}));
        QVERIFY(!contentsOf(server.dataPath()).contains("编辑"));
        QCOMPARE(ben.run(words("info ana")).values(u"display_name"_s), QStringList{u"Ana Ñ 编辑"_s});
    }

    void aPipeAnswersEveryLineInOrder() {
        const Outcome piped =
            ana.run(words("pipe"), "{\"ref\":1,\"args\":[\"send\",\"ben\",\"--help\"]}\r\n"
                                   "not json\n\n"
                                   "{\"ref\":\"b\",\"args\":[\"send\",\"nobody\",\"x\"]}\n"
                                   "{\"ref\":3,\"args\":[\"receive\"]}\n" +
                                       QByteArray(700'000, 'x') + "\n{\"ref\":4,\"args\":[\"users\"]}");
        QCOMPARE(piped.exitCode, 0);
        QCOMPARE(piped.values(u"ref"_s), words("1  b 3  4"));
        QCOMPARE(piped.values(u"code"_s), words(" 2 1 2 2 "));
        QCOMPARE(piped.objects().last()["results"_L1].toArray().size(), 2);
        QCOMPARE(ben.receive(), words("--help"));
    }

    void theBotInTheDocsAnswers() {
        QFile page(QStringLiteral(SOTTO_SOURCE_DIR "/docs/users/bots.md"));
        QVERIFY(page.open(QIODevice::ReadOnly));
        const QString script =
            QString::fromUtf8(page.readAll()).section("```python\n"_L1, 1, 1).section("```"_L1, 0, 0);
        QProcessEnvironment environment = ben.environment;
        environment.insert(u"PATH"_s, Program::path(u"."_s) + u':' + environment.value(u"PATH"_s));
        Program bot(u"/usr/bin/python3"_s, {u"-c"_s, script, ben.profilePath()}, environment);
        QVERIFY(ana.send(ben, u"-ping"_s));
        QVERIFY(ana.start(words("receive --follow"))->waitForOutput("\"-PING\""));
    }
};

QTEST_GUILESS_MAIN(ConversationTest)
#include "conversation_test.moc"
