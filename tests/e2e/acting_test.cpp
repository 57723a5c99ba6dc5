#include "tests/e2e/lines.h"

#include <QJsonArray>

using namespace sotto;
using namespace sotto::test;

/// Formatting, polls, forwarding and deleting for oneself, in each kind of chat. Ben has a laptop too.
class ActingTest : public QObject, Newsroom {
    Q_OBJECT

    Cli cy{u"cy"_s};
    Cli laptop{u"ben"_s};
    QString group;
    QString room;
    QTemporaryDir folder;

    void addKindsOfChat() const {
        QTest::addColumn<QString>("anas");
        QTest::addColumn<QString>("bens");
        QTest::newRow("direct") << ben.name << ana.name;
        QTest::newRow("group") << group << group;
        QTest::newRow("room") << room << room;
    }

    static QString votesIn(const QJsonObject& poll) {
        QStringList options;
        for (const auto& option : poll["options"_L1].toArray()) {
            QStringList voters = option.toObject()["voters"_L1].toVariant().toStringList();
            voters.sort();
            options << option.toObject()["text"_L1].toString() + u'=' + voters.join(u'+');
        }
        return options.join(u' ');
    }

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(open({&cy}) && ana.befriend(ben) && ben.befriend(cy) && linkTo(ben, laptop));
        laptop.name = u"laptop"_s;
        include({&laptop});
        group = idFrom(ana, "group create Desk ben");
        room = idFrom(ana, "room create Lunch ben");
        QVERIFY(settle() && does(ben, "receive") && save());
    }

    void init() { QVERIFY(restore()); }

    void aScriptsTextIsPlainUnlessItAsks() {
        const QString source = u"**Vote** on [this](https://example.org/a), @ben"_s;
        const QString plain = idFrom(ana, "send ben %", {source});
        const QString marked = idFrom(ana, "send ben --markdown %", {source});
        QVERIFY(does(ben, "receive"));
        QVERIFY(!rowOf(ben, ana.name, plain).contains("markdown"_L1));
        const QJsonObject row = rowOf(ben, ana.name, marked);
        QVERIFY(row["markdown"_L1].toBool() && row["text"_L1] == source);
        QCOMPARE(row["links"_L1].toArray(), QJsonArray{u"https://example.org/a"_s});
        QCOMPARE(run(ben, "search %", {u"\"vote on this\""_s}).values(u"id"_s), QStringList(marked));
        QVERIFY(does(ana, "edit % *plain*", {marked}) && does(ben, "receive"));
        QVERIFY(!rowOf(ben, ana.name, marked).contains("markdown"_L1));
    }

    void aPollCountsEachPersonsLastVote_data() { addKindsOfChat(); }

    void aPollCountsEachPersonsLastVote() {
        QFETCH(const QString, anas);
        QFETCH(const QString, bens);
        const QString poll = idFrom(ana, "poll % Where? here there online", {anas});
        const QString single = idFrom(ana, "poll % When? now later --single", {anas});
        QVERIFY(does(ben, "vote % 1", {poll}) && does(laptop, "vote % 2 3", {poll}) &&
                does(ana, "vote % 2", {poll}));
        QVERIFY(does(ben, "vote % 1", {single}) && does(ben, "vote %", {single}));
        QVERIFY(run(ben, "vote % 1 2", {single}).failedWith(1, u"only one"_s));
        QVERIFY(run(ben, "vote % 4", {poll}).failedWith(1, u"no such option"_s));
        QVERIFY(does(laptop, "receive"));
        const Cli restored(u"ben"_s);
        const QString backup = folder.filePath(bens);
        QVERIFY(does(ben, "backup %", {backup}) && does(restored, "restore %", {backup}) &&
                does(ana, "receive"));
        for (const auto& [who, chat] :
             {std::pair<const Cli*, QString>(&ana, anas), {&laptop, bens}, {&restored, bens}}) {
            QCOMPARE(votesIn(rowOf(*who, chat, poll)), "here= there=ana+ben online=ben"_L1);
            QCOMPARE(votesIn(rowOf(*who, chat, single)), "now= later="_L1);
        }
    }

    void aForwardedFileOutlivesItsOriginalAndNamesNoAuthor_data() { addKindsOfChat(); }

    void aForwardedFileOutlivesItsOriginalAndNamesNoAuthor() {
        QFETCH(const QString, anas);
        const QString text = idFrom(ana, "send % --markdown **tip**", {anas});
        const QString file =
            idFrom(ana, "send-file % % --caption Proof", {anas, writeIn(folder, u"memo.txt"_s, "the memo")});
        const QString textCopy = idFrom(ben, "forward % cy", {text});
        const QString fileCopy = idFrom(ben, "forward % cy", {file});
        QVERIFY(does(ana, "delete %", {file}) && does(ana, "delete %", {text}) && does(ben, "receive"));
        const Outcome received = run(cy, "receive");
        QCOMPARE(received.values(u"text"_s), words("**tip** Proof"));
        QVERIFY(!received.out.contains("\"ana\"") && !received.out.contains(text.toLatin1()));
        QVERIFY(rowOf(cy, ben.name, textCopy)["forwarded"_L1].toBool() &&
                rowOf(cy, ben.name, textCopy)["markdown"_L1].toBool());
        const QTemporaryDir saved;
        QVERIFY(does(cy, "save % %", {fileCopy, saved.path()}));
        QCOMPARE(contentsOf(saved.path()), "the memo"_ba);
        QCOMPARE(run(ben, "forward % cy", {text}).exitCode, 1);
    }

    void whatIsDeletedForMeStaysGoneOnMyDevicesAlone_data() { addKindsOfChat(); }

    void whatIsDeletedForMeStaysGoneOnMyDevicesAlone() {
        QFETCH(const QString, anas);
        QFETCH(const QString, bens);
        const QString one = idFrom(ana, "send % one", {anas});
        QVERIFY(does(ana, "send % two", {anas}) && does(ben, "delete % --for-me", {one}));
        QVERIFY(does(ana, "edit % won", {one}) && settle());
        QCOMPARE(shown(ben, bens) + u',' + shown(laptop, bens), "two,two"_L1);
        QVERIFY(does(laptop, "clear %", {bens}) && does(ana, "send % three", {anas}) && settle());
        const Cli tablet(u"ben"_s);
        QVERIFY(linkTo(ben, tablet) && does(ben, "receive") && does(tablet, "receive"));
        for (const Cli* device : std::initializer_list<const Cli*>{&ben, &laptop, &tablet}) {
            QCOMPARE(shown(*device, bens), "three"_L1);
            QCOMPARE(texts(*device, "search two"), QString());
        }
        QCOMPARE(shown(ana, anas), "won two three"_L1);
    }

    void aRestoredBackupForgetsWhatWasDeletedSince() {
        const QString backup = folder.filePath(u"before"_s);
        const QString source = idFrom(ana, "send ben source");
        QVERIFY(does(ana, "send ben other") && does(ben, "receive") && does(ben, "backup %", {backup}));
        QVERIFY(does(ben, "delete % --for-me", {source}) && does(laptop, "receive"));
        const Cli restored(u"ben"_s);
        QVERIFY(does(restored, "restore %", {backup}));
        for (int round = 0; round < 3; ++round)
            QVERIFY(does(restored, "receive") && does(laptop, "receive") && does(ana, "receive"));
        QCOMPARE(shown(restored, ana.name) + u',' + shown(laptop, ana.name), "other,other"_L1);
    }

    void notesReachTheUsersOtherDevices() {
        const QString file = idFrom(ben, "send-file ben %", {writeIn(folder, u"list.txt"_s, "milk")});
        QVERIFY(does(ben, "send ben remember") && does(laptop, "send ben this") && does(ben, "receive"));
        QCOMPARE(shown(ben, ben.name) + u',' + shown(laptop, ben.name), "remember this,remember this"_L1);
        const QTemporaryDir saved;
        QVERIFY(does(laptop, "save % %", {file, saved.path()}));
        QCOMPARE(contentsOf(saved.path()), "milk"_ba);
    }

    void aSearchTakesWordsInAnyOrderAndFilters() {
        QVERIFY(does(ana, "send ben %", {u"harbour budget"_s}) && does(ben, "send % budget", {group}) &&
                does(ana, "send % https://example.org/budget", {group}) &&
                does(ana, "send-file ben % --caption budget", {writeIn(folder, u"a.txt"_s, "a")}) &&
                does(ben, "receive"));
        const auto hits = [this](const char* line, const QStringList& values = {}) {
            const Outcome outcome = run(ben, line, values);
            return outcome.exitCode == 0 ? outcome.objects().size() : -1;
        };
        QCOMPARE(hits("search budget"), 4);
        QCOMPARE(hits("search %", {u"budg harb"_s}), 1);
        QCOMPARE(hits("search %", {u"“budget harbour”"_s}), 0);
        QCOMPARE(hits("search budget --from ben"), 1);
        QCOMPARE(hits("search budget --in %", {group}), 2);
        QCOMPARE(hits("search --has file"), 1);
        QCOMPARE(hits("search --has link"), 1);
        QCOMPARE(hits("search budget --after 2020-01-01"), 4);
        QCOMPARE(hits("search budget --before 2020-01-01"), 0);
        QCOMPARE(run(ben, "search budget --after yesterday").exitCode, 2);
    }
};

QTEST_GUILESS_MAIN(ActingTest)
#include "acting_test.moc"
