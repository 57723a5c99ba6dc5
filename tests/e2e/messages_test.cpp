#include "common/protocol/limits.h"
#include "tests/e2e/newsroom.h"

#include <QRandomGenerator>
#include <QStringEncoder>
#include <QTemporaryFile>

using namespace sotto;
using namespace sotto::test;

class MessagesTest : public QObject, Newsroom {
    Q_OBJECT

    /// Runs `program` until it has printed, or for a random part of the time that it may take to.
    static void letItRun(Program& program, QRandomGenerator& random) {
        const bool untilOutput = random.bounded(3) > 0;
        if (untilOutput)
            std::ignore = program.waitForOutput("\n");
        QTest::qWait(random.bounded(untilOutput ? 60 : 400));
    }

private Q_SLOTS:
    void initTestCase() { QVERIFY(open() && ana.befriend(ben) && save()); }
    void init() { QVERIFY(restore()); }

    void anyTextArrivesExactlyAndIsReadableNowhere() {
        const QStringList texts{u"Grüße aus Köln, naïve cafe\u0301"_s,
                                u"שלום 12 Ana! مرحبا"_s,
                                u"会議は十時から 감사합니다 नमस्ते"_s,
                                u"👩‍👩‍👧 🇧🇷 family\r\nand\nlines\n\n"_s,
                                u"  \ufeff<h1>Ana</h1> & \"co\" \\ %1 \t"_s,
                                u"bell\aand \x1b[2J \u009b"_s + QChar(0x202e)};
        for (const QString& text : texts)
            QVERIFY(ana.succeeds(words("send ben"), text.toUtf8()));
        QVERIFY(ana.send(ben, u"--starts like an option"_s));
        QVERIFY(ana.succeeds(words("send ben"), "\xef\xbb\xbfsaved by Notepad"));
        QByteArray everything = contentsOf(server.dataPath());
        QCOMPARE(ben.receive(), (texts + QStringList{u"--starts like an option"_s, u"saved by Notepad"_s}));

        everything += server.log() + contentsOf(ana.profilePath()) + contentsOf(ben.profilePath());
        for (const QString& text : texts) {
            const QString start = text.left(8);
            QVERIFY(!everything.contains(start.toUtf8()));
            QVERIFY(!everything.contains(QByteArrayView(reinterpret_cast<const char*>(start.utf16()), 16)));
        }

        const QStringList plain{u"--profile"_s, ben.profilePath(), u"history"_s, u"ana"_s};
        for (const Outcome& printed :
             {Program(u"sotto-cli"_s, plain, ben.environment).finish(), ben.run(words("history ana"))}) {
            QVERIFY(printed.out.contains("\\u001b[2J \\u009b\\u202e"));
            QVERIFY(!printed.out.contains('\x1b') && !printed.out.contains('\r'));
        }
    }

    void nothingOfInputThatIsNotTextIsSent() {
        const QByteArray utf16 = QStringEncoder(QStringEncoder::Utf16LE)(u"one\ntwo\n"_s);
        QVERIFY(ana.run(words("send ben"), utf16).failedWith(1, u"UTF-8"_s));
        QVERIFY(ana.run(words("send ben --lines"), utf16).failedWith(1, u"UTF-8"_s));

        QTemporaryFile large;
        QVERIFY(large.open() &&
                large.write((QByteArray(60'000, 'x') + '\n').repeated(1150) + "caf\xe9\n") > 0 &&
                large.flush());
        const QStringList line{u"-c"_s, uR"("$0" --profile "$1" send ben --lines < "$2")"_s,
                               Program::path(u"sotto-cli"_s), ana.profilePath(), large.fileName()};
        QVERIFY(Program(u"/bin/sh"_s, line, ana.environment).finish().failedWith(1, u"Line 1151"_s));
        QVERIFY(ana.history(ben).isEmpty());

        QVERIFY(large.resize(0) && large.write("\xef\xbb\xbfone\r\ntwo") > 0 && large.flush());
        QCOMPARE(Program(u"/bin/sh"_s, line, ana.environment).finish().exitCode, 0);
        QCOMPARE(ben.receive(), words("one two"));
    }

    void theLimitIs64KiB() {
        const QByteArray longest(protocol::MaxTextSize, '\x01');
        QVERIFY(ana.run(words("send ben"), longest + 'x').failedWith(1, u"64 KiB"_s));
        QVERIFY(ana.run(words("send ben --lines"), "fine\n" + longest + "x\n").failedWith(1, u"Line 2"_s));
        QVERIFY(ana.run(words("send ben"), "caf\xe9").failedWith(1, u"UTF-8"_s));
        QVERIFY(ana.run(words("send ben")).failedWith(1, u"empty"_s));
        QVERIFY(ana.succeeds(words("send ben"), longest));
        QCOMPARE(ben.receive(), QStringList{QString::fromLatin1(longest)});
    }

    void linesComeFromAnyEditorAndFromASlowPipe() {
        const auto sender = ana.start(words("send ben --lines"));
        sender->process().write("\xef\xbb\xbfone\r\n\r\n");
        QVERIFY(sender->waitForOutput("id"));
        QCOMPARE(sender->finish(" two \n\nthree").values(u"id"_s).size(), 3);
        QCOMPARE(ben.receive(), (QStringList{u"one"_s, u" two "_s, u"three"_s}));
    }

    void withTheServerDownMessagesWaitInTheOutbox() {
        const QStringList texts = numbered(u"m"_s, 1200);
        server.stop();
        QVERIFY(ana.run(words("--timeout 0.5 send ben --lines"), asLines(texts)).failedWith(75, u"outbox"_s));
        QVERIFY(ana.run(words("--timeout 0.5 receive")).failedWith(75, u"does not answer"_s));
        QCOMPARE(ana.run(words("history ben --limit 1")).values(u"delivery"_s), words("sending"));
        QVERIFY(server.start() && ana.succeeds(words("users")));
        QCOMPARE(ben.receive(), texts);
    }

    void aKilledSenderLosesAndDoublesNothing() {
        QRandomGenerator random(1);
        QStringList reported;
        for (int round = 0; round < 12; ++round) {
            const auto sender = ana.start(words("send ben --lines"));
            sender->process().write(asLines(numbered(u"r%1-"_s.arg(round), 1500)));
            sender->process().closeWriteChannel();
            letItRun(*sender, random);
            reported += sender->kill().values(u"id"_s);
        }
        QVERIFY(!reported.isEmpty());
        // What was reported is on the server: the sender need not come back for it.
        QStringList received = ben.run(words("receive")).values(u"id"_s);
        QVERIFY(QSet(received.begin(), received.end()).contains(QSet(reported.begin(), reported.end())));
        QVERIFY(ana.succeeds(words("users")));
        received += ben.run(words("receive")).values(u"id"_s);
        QCOMPARE(received, ana.run(words("history ben")).values(u"id"_s).sliced(2));
    }

    void aKilledServerLosesAndDoublesNothing() {
        QRandomGenerator random(2);
        const auto sender = ana.start(words("send ben --lines"));
        const auto recipient = ben.start(words("receive --follow"));
        QStringList texts;
        for (int round = 0; round < 6; ++round) {
            const qsizetype before = sender->soFar().out.size();
            texts += numbered(u"r%1-"_s.arg(round), 1500);
            sender->process().write(asLines(texts.last(1500)));
            QTRY_VERIFY_WITH_TIMEOUT(sender->soFar().out.size() > before, PatienceMs);
            QTest::qWait(random.bounded(50));
            server.kill();
            QVERIFY(server.start());
        }
        const Outcome sent = sender->finish();
        QCOMPARE(sent.exitCode, 0);
        QVERIFY(recipient->waitForOutput('"' + texts.last().toUtf8() + "\",\"time"));
        const Outcome received = recipient->terminate();
        QCOMPARE(received.values(u"id"_s), sent.values(u"id"_s).first(received.objects().size()));
        QCOMPARE(ben.history(ana), texts);
    }

    void aKilledRecipientLosesAndDoublesNothing() {
        QRandomGenerator random(3);
        const QStringList texts = numbered(u"m"_s, 10'000);
        QCOMPARE(ana.run(words("send ben --lines"), asLines(texts)).objects().size(), texts.size());
        QStringList printed;
        for (int round = 0; round < 10; ++round) {
            const auto recipient = ben.start(words("receive"));
            letItRun(*recipient, random);
            printed += messageTexts(recipient->kill());
        }
        printed += ben.receive();
        // It prints and then marks, so a kill in between repeats lines.
        printed.removeDuplicates();
        QCOMPARE(printed, texts);
        QCOMPARE(ben.history(ana), texts);
    }
};

QTEST_GUILESS_MAIN(MessagesTest)
#include "messages_test.moc"
