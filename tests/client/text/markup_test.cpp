#include "client/text/markup.h"
#include "common/base/literals.h"

#include <QRandomGenerator>
#include <QTest>

using namespace sotto;
using text::Span;

class MarkupTest : public QObject {
    Q_OBJECT

    /// Each span as its kind and its text, and a link also with where it leads.
    static QString spansOf(const text::Rendering& rendering) {
        const QStringList looks = u"code bold italic struck spoiler block quote item"_s.split(u' ');
        QStringList spans;
        for (const Span& span : rendering.spans) {
            const QString kind = !span.link.isEmpty()      ? span.link.toString()
                                 : !span.mention.isEmpty() ? u"mention"_s
                                                           : looks.at(static_cast<int>(span.look));
            spans << kind + u'(' + rendering.text.mid(span.start, span.length).trimmed() + u')';
        }
        return spans.join(u' ');
    }

private Q_SLOTS:
    void rendering_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("spans");
        const auto row = [](QStringView source, QStringView text, QStringView spans) {
            QTest::newRow(source.toUtf8().replace('\n', ' ').constData())
                << source.toString() << text.toString() << spans.toString();
        };
        row(u"**a** *b* _c_ ~~d~~", u"a b c d", u"bold(a) italic(b) italic(c) struck(d)");
        row(u"👍 **Grüße** 会", u"👍 Grüße 会", u"bold(Grüße)");
        row(u"it was **the ||butler||**", u"it was the butler", u"bold(the butler) spoiler(butler)");
        row(u"`**a** @ben`", u"**a** @ben", u"code(**a** @ben)");
        row(u"**@ben**", u"@ben", u"bold(@ben) mention(@ben)");
        row(u"```sql\nSELECT *\n\n  FROM *t*\n```", u"SELECT *\n\n  FROM *t*",
            u"block(SELECT *\n\n  FROM *t*)");
        row(u"> said\nanswer", u"said\nanswer", u"quote(said)");
        row(u"- one\n- two", u"• one\n• two", u"item(• one) item(• two)");
        row(u"[the court](https://example.org/a)", u"the court", u"https://example.org/a(the court)");
        row(u"**https://example.org/a_b_c**", u"https://example.org/a_b_c",
            u"bold(https://example.org/a_b_c) https://example.org/a_b_c(https://example.org/a_b_c)");
    }

    void rendering() {
        QFETCH(const QString, source);
        const text::Rendering rendering = text::render(source);
        QTEST(rendering.text, "text");
        QTEST(spansOf(rendering), "spans");
    }

    void whatIsNoFormattingStaysAsItWasTyped_data() {
        QTest::addColumn<QString>("source");
        for (const QString& source :
             {u"2*3*4"_s, u"snake_case_name and __init__"_s, u"# 1 on the list"_s,
              u"<b>x</b> &amp; <img src=a>"_s, u"a\n\n\n    indented\n---"_s, u"C:\\Users\\ana"_s,
              u"a || b"_s, u"**unfinished"_s, u"¯\\_(ツ)_/¯"_s, u"[run](javascript:alert(1))"_s,
              u"[read](file:///etc/passwd)"_s, u"[1]: a note"_s, u"~5 to ~7"_s})
            QTest::newRow(source.toUtf8().replace('\n', ' ').constData()) << source;
    }

    void whatIsNoFormattingStaysAsItWasTyped() {
        QFETCH(const QString, source);
        QCOMPARE(text::render(source).text, source);
        QCOMPARE(spansOf(text::render(source)), QString());
        QVERIFY(!text::hasMarkup(source));
    }

    void aPreviewGivesNoSpoilerAway() {
        const text::Rendering rendering = text::render(u"it was ||the butler||!");
        const QString preview = text::withoutSpoilers(rendering.text, rendering.spans);
        QVERIFY(preview.startsWith("it was "_L1) && preview.endsWith(u'!') && !preview.contains("butler"_L1));
    }

    void noWordIsLostAndEverySpanIsInside() {
        const QStringList pieces =
            u"*,**,_,~~,||,`,```\n,\n,\n\n, ,> ,- ,1. ,[,],(https://a.org),\\,#,<,&,👍,Q,Q,Q"_s.split(u',');
        QRandomGenerator random(1);
        for (int round = 0; round < 20'000; ++round) {
            QString source;
            for (int count = random.bounded(1, 16); count > 0; --count)
                source += pieces[random.bounded(pieces.size())];
            const text::Rendering rendering = text::render(source);
            qsizetype words = rendering.text.count(u'Q');
            for (const Span& span : rendering.spans) {
                QVERIFY2(span.start >= 0 && span.length >= 0 && span.end() <= rendering.text.size(),
                         qPrintable(source));
                words += span.label.count(u'Q');
            }
            QVERIFY2(words >= source.count(u'Q') && rendering.text.isValidUtf16(), qPrintable(source));
        }
    }
};

QTEST_GUILESS_MAIN(MarkupTest)
#include "markup_test.moc"
