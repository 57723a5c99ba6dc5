#include "client/text/graphemes.h"
#include "client/text/names.h"
#include "client/text/spans.h"

#include <QTest>

using namespace sotto;

class TextTest : public QObject {
    Q_OBJECT

    static QStringList spansOf(const QString& text, const QString& reader = {}) {
        QStringList found;
        for (const text::Span& span : text::findSpans(text, reader)) {
            const QString written = text.mid(span.start, span.length);
            found << (!span.mention.isEmpty() ? QString(u'@' + span.mention)
                      : span.link.isEmpty()   ? QString(u"code "_s + written)
                                              : written);
        }
        return found;
    }

private Q_SLOTS:
    void aLinkIsTakenWholeAndAlone_data() {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("link");
        QTest::addColumn<QString>("after");
        const auto add = [](const char* name, QStringView before, QStringView link, QStringView after) {
            QTest::newRow(name) << before.toString() << link.toString() << after.toString();
        };
        add("full stop", u"See ", u"https://example.org/a?b=1", u".");
        add("square brackets", u"", u"https://example.org/p?f=[a]", u"");
        add("round brackets", u"(", u"HTTP://example.org/Mole_(animal)", u")");
        add("markdown", u"[here](", u"https://example.org/a", u"), too");
        add("an address", u"", u"https://[::1]:8080/a", u"!");
        add("wide brackets", u"資料（", u"https://example.org/c", u"）です");
        add("an aside", u"", u"https://example.org/c", u"（資料）です");
        add("a wide title", u"", u"https://example.org/wiki/苹果（公司）", u"，好");
        add("corner brackets", u"「", u"https://example.org/c", u"」を");
        add("ellipsis", u"", u"https://example.org/f", u"…and then");
        add("dash", u"", u"https://example.org/f", u"—or not");
        add("a dash in a title", u"", u"https://example.org/Michelson–Morley", u"");
        add("Japanese", u"これは", u"https://example.org", u"。次");
        add("Chinese without a space", u"请看", u"https://example.org", u"这个网站");
        add("Korean without a space", u"", u"https://example.org", u"에서");
        add("Thai without a space", u"ดู", u"https://example.org", u"ครับ");
        add("a host in Chinese", u"", u"https://例子.中国/文档", u" ");
        add("Arabic", u"انظر ", u"https://example.org/a", u"، ثم");
        add("Hindi", u"", u"https://example.org/पृष्ठ", u"।");
        add("Persian with a non-joiner", u"", u"https://example.org/کتاب\u200cها", u"؟");
        add("German quotes", u"„", u"https://example.org/a", u"“,");
        add("guillemets", u"«", u"https://example.org/a", u"»");
        add("an apostrophe", u"'", u"https://example.org/l'eau", u"'");
        add("emoji", u"", u"https://example.org/a", u"👍");
        add("mail", u"<", u"mailto:a@example.org", u">");
        add("reversed tail", u"", u"https://example.org/", u"\u202egpj.exe");
    }

    void aLinkIsTakenWholeAndAlone() {
        QFETCH(const QString, before);
        QFETCH(const QString, link);
        QFETCH(const QString, after);
        QCOMPARE(spansOf(QString(before + link + after)), QStringList{link});
    }

    void onlyWebAndMailAddressesAreLinks() {
        QCOMPARE(spansOf(u"file:///notes.txt javascript:go() ftp://example.org xhttp://example.org"_s),
                 QStringList());
        QCOMPARE(spansOf(u"https://... http:/// mailto:!!! mailto:ana"_s), QStringList());
        QCOMPARE(spansOf(u"run `ls https://example.org @ana` now"_s),
                 QStringList{u"code `ls https://example.org @ana`"_s});
        QCOMPARE(spansOf(u"```\na `b`\n``` and a stray `"_s), QStringList{u"code ```\na `b`\n```"_s});
    }

    void aMentionIsFoundInEveryScript() {
        for (const char16_t* written :
             {u"请@ana看一下", u"＠ａｎａさん", u"@ana님", u"ถึง@anaครับ", u"و@ana", u"Привет,@Ana!", u"(@ana)",
              u"@ana's", u"well...@ana...", u"❤️@ana", u"«@ana»"})
            QCOMPARE(spansOf(QString::fromUtf16(written)), QStringList{u"@ana"_s});
        for (const char16_t* written :
             {u"cy@ana", u"josé@ana", u"@anaïs", u"@ana\u0301", u"example.org/@ana", u"@ ana", u"@"})
            QCOMPARE(spansOf(QString::fromUtf16(written)), QStringList());
        QCOMPARE(spansOf(u"@ana/@ben.o. @ana-b"_s), QStringList({u"@ana"_s, u"@ben.o"_s, u"@ana-b"_s}));
    }

    void everyValidUserNameCanBeMentioned() {
        for (const QString& name : {u"j.r."_s, u"."_s, u"-"_s, u"_a_"_s, u"007"_s, QString(32, u'x')}) {
            QCOMPARE(spansOf(u"Ask @%1."_s.arg(name), name), QStringList{u'@' + name});
            QCOMPARE(spansOf(u"@%1 please"_s.arg(name), name), QStringList{u'@' + name});
        }
        QCOMPARE(spansOf(u'@' + QString(33, u'x'), QString(32, u'x')), QStringList());
    }

    void aMentionCanBeCompletedAfterAnyScript() {
        QCOMPARE(text::unfinishedMention(u"请@An"), u"an"_s);
        QCOMPARE(text::unfinishedMention(u"＠"), QString());
        QVERIFY(!text::unfinishedMention(u"cy@an") && !text::unfinishedMention(u"@ana ") &&
                !text::unfinishedMention(u""));
    }

    void emojiAreOneCharacterEach() {
        for (const char16_t* emoji : {u"👍🏽", u"👩‍👩‍👧", u"🇨🇭", u"1️⃣", u"‼️", u"❤️", u"⌚",
                                      u"🏴󠁧󠁢󠁳󠁣󠁴󠁿", u"\U0001faea"})
            QVERIFY(text::graphemesOf(emoji, 2).size() == 1 && text::isEmoji(emoji));
        for (const char16_t* other : {u"1", u"©", u"─", u"é", u"⌚\ufe0e", u"🇨"})
            QVERIFY(!text::isEmoji(other));
        QCOMPARE(text::startOf(u"ab👩‍👩‍👧c", 9), u"ab");
        QCOMPARE(text::startOf(u"ab👩‍👩‍👧c", 10), u"ab👩‍👩‍👧");
    }

    void aUserNameIsProposed() {
        const QMap<QString, QString> proposals{{u"Edith Müller"_s, u"edith.muller"_s},
                                               {u" Seán O’Brien-Smith"_s, u"sean.obrien-smith"_s},
                                               {u"Анна Ильина"_s, u"anna.ilina"_s},
                                               {u"李明"_s, u"li.ming"_s},
                                               {u"José"_s, u"jose"_s},
                                               {u"Eva.Weiß"_s, u"eva.weiss"_s},
                                               {u"@ana"_s, u"ana"_s},
                                               {u"ana.silva@example.org"_s, u"ana.silva"_s}};
        for (const auto& [typed, proposal] : proposals.asKeyValueRange()) {
            QVERIFY(text::newUserName(typed).is(ErrorCode::NameUnfit));
            QCOMPARE(text::newUserName(typed).error().detail, proposal);
        }
        QCOMPARE(*text::newUserName(u"Ana "_s), u"ana"_s);
        // Nothing can be made of the first, and in the others the fault cannot be seen.
        for (const QString& typed : {u"🌙"_s, u"\u0430na"_s, u"an\u200ba"_s})
            QVERIFY(text::newUserName(typed).is(ErrorCode::NameCharacter));
    }

    void namesThatLookAlikeAreKnown() {
        for (const char16_t* name :
             {u"Bill Cole", u"bill.cole", u"BiII Cole", u"Bill \u0421\u043ele", u"Bill\u200b Cole"})
            QCOMPARE(text::lookOf(name), text::lookOf(u"billcole"));
        QVERIFY(text::lookOf(u"Bill Cole") != text::lookOf(u"Will Cole"));
        QVERIFY(text::isBlank(u" \u3164\u200b\u2800") && !text::isBlank(u"\u200b."));
    }

    void initialsKeepTheirMarks() {
        QCOMPARE(text::initialsOf(u"e\u0301dith o'neill smith"), u"E\u0301O"_s);
        QCOMPARE(text::initialsOf(u"किरण राव"), u"किरा"_s);
        QCOMPARE(text::initialsOf(u"محمد علي"), u"م"_s);
        QCOMPARE(text::initialsOf(u"🌙"), u"🌙"_s);
    }
};

QTEST_GUILESS_MAIN(TextTest)
#include "text_test.moc"
