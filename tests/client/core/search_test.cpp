#include "client/core/api/editing.h"
#include "client/core/api/groups.h"
#include "client/core/api/search.h"
#include "client/core/search/text_peek.h"
#include "client/e2ee/message.h"
#include "tests/client/core/live_client.h"
#include "tests/e2e/newsroom.h"

#include <QRandomGenerator>

using namespace sotto;
using namespace sotto::test;

class SearchTest : public QObject, Newsroom {
    Q_OBJECT

    static QStringList found(const LiveClient& live, const core::SearchQuery& query, int mostHits = 100) {
        QStringList texts;
        core::SearchStep step;
        do {
            step = *live->search().step(query, step.next, mostHits);
            for (const core::Entry& hit : step.hits)
                texts.append(hit.text);
        } while (step.next);
        return texts;
    }

    static QStringList printed(const Cli& member, const char* line) {
        const Outcome outcome = member.run(words(line));
        return outcome.exitCode == 0 ? outcome.values(u"text"_s)
                                     : QStringList(QString::fromUtf8(outcome.err));
    }

    static QString randomText(QRandomGenerator& random, const QStringList& pieces) {
        QString text;
        for (int count = random.bounded(1, 12); count > 0; --count)
            text += pieces[random.bounded(pieces.size())];
        return text;
    }

private Q_SLOTS:
    void initTestCase() { QVERIFY(open() && ana.befriend(ben) && save()); }

    void matching_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("query");
        QTest::addColumn<QString>("match");
        const auto row = [](const char* name, QStringView text, QStringView query, QStringView match) {
            QTest::newRow(name) << text.toString() << query.toString() << match.toString();
        };
        row("inside a word", u"The Newsroom", u"WSR", u"wsr");
        row("accents in the text", u"un café crème", u"CAFE", u"café");
        row("accents in the query", u"a resume", u"résumé", u"resume");
        row("accents typed apart", u"cafe\u0301 noir", u"café", u"cafe\u0301");
        row("Vietnamese", u"Tiếng Việt ở Đà Nẵng", u"da nang", u"Đà Nẵng");
        row("sharp s", u"Hauptstraße 1", u"STRASSE", u"straße");
        row("stroked letters", u"Łódź, Ærø", u"lodz, aero", u"Łódź, Ærø");
        row("Turkish", u"İSTANBUL ılık", u"istanbul ilik", u"İSTANBUL ılık");
        row("Greek", u"η οδός", u"ΟΔΟΣ", u"οδός");
        row("yo", u"Ещё раз", u"еще", u"Ещё");
        row("short i is a letter", u"мой", u"мои", u"");
        row("short i typed apart", u"МОИ\u0306", u"мой", u"МОИ\u0306");
        row("Hebrew points", u"שָׁלוֹם", u"שלום", u"שָׁלוֹם");
        row("Arabic vowels", u"أَحْمَـد", u"احمد", u"أَحْمَـد");
        row("Devanagari", u"आज काम है", u"काम", u"काम");
        row("a vowel sign counts", u"कुल", u"कल", u"");
        row("nukta either way", u"\u095bरा", u"\u091c\u093cरा", u"\u095bरा");
        row("Thai tones count", u"ข้าว", u"ขาว", u"");
        row("Chinese", u"明天的会议", u"会", u"会");
        row("voicing counts", u"かぎ", u"かき", u"");
        row("voicing counts when apart", u"かき\u3099", u"かき", u"");
        row("voicing either way", u"かき\u3099", u"かぎ", u"かき\u3099");
        row("half and full width", u"ﾃﾞｰﾀ ＡＢＣ", u"データ abc", u"ﾃﾞｰﾀ ＡＢＣ");
        row("Hangul from a Mac", u"\u1112\u1161\u11ab글", u"한글", u"\u1112\u1161\u11ab글");
        row("another syllable", u"한", u"하", u"");
        row("emoji", u"ok ❤️ 👍🏽", u"❤ 👍", u"❤️ 👍");
        row("beyond the first plane", u"𐐀 𝐁old", u"𐐨 bold", u"𐐀 𝐁old");
        row("pasted from a page", u"it’s a ﬁ\u00adne\u00a0day", u" it's a fine day\n",
            u"it’s a ﬁ\u00adne\u00a0day");
        row("across lines", u"a  b one \r\n two", u"one two", u"one \r\n two");
        row("no wildcards", u"abc", u"a%", u"");
        row("nothing to look for", u"a b", u" \u200b", u"");
    }

    void matching() {
        QFETCH(const QString, text);
        QFETCH(const QString, query);
        QFETCH(const QString, match);
        text::Folding folding;
        // The second time it goes by what it remembers.
        for (int round = 0; round < 2; ++round) {
            const text::TextRange range = folding.find(text, query).value_or(text::TextRange());
            QCOMPARE(text.sliced(range.start, range.length), match);
        }
    }

    void everyCharacterFoldsLikeItsOtherForms() {
        text::Folding folding;
        for (char32_t code = 1; code < 0x20000; ++code) {
            if (QChar::isSurrogate(code))
                continue;
            const QString text = QString::fromUcs4(&code, 1);
            const QString folded = folding.fold(text).toString();
            for (const QString& form : {text.normalized(QString::NormalizationForm_D), text.toLower()})
                QVERIFY2(folding.fold(form) == folded, qPrintable(QString::number(code, 16)));
        }
    }

    void peekingAgreesWithTheParser() {
        const QStringList pieces = words("a \" \\ \n é 👍 { } n \\\" \"text\":\" \ufeff \t");
        QRandomGenerator random(1);
        core::TextPeek peek;
        for (int round = 0; round < 5000; ++round) {
            const QString text = randomText(random, pieces);
            const auto quote = round % 2 == 0 ? std::optional(e2ee::MessageRef()) : std::nullopt;
            const QByteArray json = e2ee::Message{{}, 1, 1ms, e2ee::TextBody{text, quote}}.toJson();
            QCOMPARE(peek.textOf(json).value_or(u"unread"), text);
            const e2ee::Message file{{}, 1, 1ms, e2ee::FileBody{.name = text}};
            QVERIFY(!peek.textOf(file.toJson()));
            QVERIFY(!peek.textOf(ByteView(json).first(json.indexOf("{\"text\"") + 10)));
        }
        QCOMPARE(peek.textOf(R"({"body": {"text": "a", "text": "last"}, "type": "text"})").value_or(u""),
                 u"last"_s);
        QVERIFY(!peek.textOf(QByteArray(100'000, '[')));
    }

    void stepsGiveEachHitOnceInEitherDirectionWhileMessagesCome() {
        QVERIFY(restore());
        const LiveClient live(ana);
        const QString group = live->groups().create(u"Note desk"_s, {u"ben"_s})->id;
        QStringList notes = numbered(u"Note\t"_s, 40);
        QVERIFY(live->conversations().send(u"ben"_s, notes.first(30) + numbered(u"other "_s, 500)));
        QVERIFY(live->conversations().send(group, notes.sliced(30)));
        QCOMPARE(found(live, {u"note"_s, {}, true}, 7), notes);
        QCOMPARE(found(live, {u"note"_s, u"Ben"_s, true}, 7), notes.first(30));
        std::ranges::reverse(notes);
        QCOMPARE(found(live, {u"note"_s}, 1), notes);
        QCOMPARE(found(live, {u"note"_s, group}, 3), notes.first(10));
        for (const QString& inJsonOnly : words("lamport text body \""))
            QCOMPARE(found(live, {inJsonOnly}), QStringList());
        QVERIFY(live->search().step({u"note"_s, u"nobody"_s}, {}, 1).is(ErrorCode::UnknownUser));

        const core::SearchStep first = *live->search().step({u"note"_s}, {}, 1);
        QCOMPARE(first.hits.at(0).conversation, group);
        QVERIFY(live.send(ben, u"a later note"_s));
        QCOMPARE(live->search().step({u"note"_s}, first.next, 1)->hits.at(0).text, notes[1]);
    }

    void onlyWhatCanBeReadNowIsFound() {
        QVERIFY(restore());
        LiveClient live(ana);
        const auto sent = *live->conversations().send(u"ben"_s, words("plan-one plan-two plan-three"));
        QVERIFY(live->editing().edit(sent[0].row, u"Résumé"_s) && live->editing().remove(sent[1].row));
        QVERIFY(live->editing().react(sent[2].row, u"👍"_s) && live->editing().setTimer(u"ben"_s, 1h));
        QVERIFY(live->conversations().send(u"ben"_s, {u"plan-four"_s}));
        QVERIFY(live->conversations().send(u"ben"_s, {u"a reply"_s}, sent[2].row) && live.settle());
        QCOMPARE(found(live, {u"plan"_s}), words("plan-four plan-three"));
        QCOMPARE(found(live, {u"resume"_s}), words("Résumé"));
        QCOMPARE(found(live, {u"👍"_s}), QStringList());

        QVERIFY(ben.succeeds(words("receive")));
        QCOMPARE(printed(ben, "search plan"), words("plan-three plan-four"));
        // No event loop runs in between, so the row is still there.
        live.clockError = 2h;
        QCOMPARE(found(live, {u"plan"_s}), words("plan-three"));
    }

    void heldMessagesAreFoundOnceTheyShow() {
        QVERIFY(restore());
        const Cli cy(u"cy"_s);
        QVERIFY(cy.join(server.invite()));
        const QString group = cy.run(words("group create Strangers ana")).values(u"id"_s).value(0);
        QVERIFY(cy.succeeds({u"send"_s, group, u"tip-held"_s}) &&
                cy.succeeds(words("request ana tip-shown")));
        QVERIFY(ana.succeeds(words("receive")));
        QCOMPARE(printed(ana, "search tip-"), words("tip-shown"));
        QVERIFY(ana.succeeds({u"accept"_s, group}));
        QCOMPARE(printed(ana, "search tip-"), words("tip-held tip-shown"));
    }

    void theCommandWorksOfflineWritesNothingAndOutlastsALinkAndARestore() {
        QVERIFY(restore());
        const QTemporaryDir folder;
        QFile file(folder.filePath(u"Zürich.txt"_s));
        QVERIFY(file.open(QIODevice::WriteOnly) && file.write("x") == 1 && file.flush());
        QVERIFY(ana.succeeds(words("send ben --lines"), "ZURICH\nBern\nzürich?\n"));
        QVERIFY(ana.succeeds({u"send-file"_s, u"ben"_s, file.fileName()}));
        const QStringList hits = words("ZURICH zürich? Zürich.txt");

        server.stop();
        const QByteArray before = contentsOf(ana.profilePath());
        QCOMPARE(printed(ana, "search zurich"), hits);
        QCOMPARE(printed(ana, "search zurich --limit 2"), hits.last(2));
        QCOMPARE(ana.run(words("search zurich --limit 1")).out, ana.run(words("history ben --limit 1")).out);
        QCOMPARE(printed(ana, "search Basel"), QStringList());
        QVERIFY(ana.run({u"search"_s, u" "_s}).failedWith(2, u"nothing to search for"_s));
        QVERIFY(contentsOf(ana.profilePath()) == before && !before.toLower().contains("zurich"));

        QVERIFY(server.start());
        const Cli laptop(u"ana"_s);
        QVERIFY(ana.link(laptop));
        QCOMPARE(printed(laptop, "search zurich"), hits);

        const Cli restored(u"ana"_s);
        const QString backup = folder.filePath(u"backup"_s);
        QVERIFY(ana.succeeds({u"backup"_s, backup}) && restored.succeeds({u"restore"_s, backup}));
        QCOMPARE(printed(restored, "search zurich"), hits);
    }
};

QTEST_GUILESS_MAIN(SearchTest)
#include "search_test.moc"
