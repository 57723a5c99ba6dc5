// What needs no server: colours, the parts of a message, the QR code and the order of the chat list.

#include "client/gui/contact/qr_code.h"
#include "client/gui/sidebar/chat_list_model.h"
#include "client/gui/theme/theme.h"
#include "client/gui/timeline/timeline_row.h"
#include "tests/support/program.h"

#include <QAbstractItemModelTester>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <QTest>

#include <cmath>

using namespace sotto;
using namespace sotto::gui;
using theme::Colors;

namespace {

/// WCAG 2's relative luminance.
double luminance(const QColor& color) {
    const auto linear = [](double value) {
        return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
    };
    return (0.2126 * linear(color.redF())) + (0.7152 * linear(color.greenF())) +
           (0.0722 * linear(color.blueF()));
}

double contrast(const QColor& one, const QColor& other) {
    const double ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
    return std::max(ratio, 1 / ratio);
}

struct Pairing {
    theme::ColorRole ink;
    QList<theme::ColorRole> backgrounds;
    double least = 4.5;
};

core::Entry textEntry(const QString& text, WallTime time = {}) {
    return {.text = text, .time = time};
}

} // namespace

class LookTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { theme::apply(theme::Light, theme::DefaultTextSize); }

    void contrastIsMeasuredAsTheStandardDoes() {
        QCOMPARE(qRound(contrast(Qt::black, Qt::white)), 21);
        QVERIFY(contrast(QColor(0x76, 0x76, 0x76), Qt::white) > 4.5);
        QVERIFY(contrast(QColor(0x77, 0x77, 0x77), Qt::white) < 4.5);
    }

    void bothThemesMeetLevelAA() {
        const QList plain{&Colors::surface, &Colors::sidebar, &Colors::raised, &Colors::hover};
        const QList<Pairing> pairings{
            {&Colors::text, plain},
            {&Colors::muted, plain},
            {&Colors::dangerText, plain},
            {&Colors::accentText, plain + QList{&Colors::accentSoft}},
            {&Colors::warningText, {&Colors::warningSoft, &Colors::surface}},
            {&Colors::onAccent, {&Colors::accent, &Colors::accentHover, &Colors::danger}},
            {&Colors::onAccentMuted, {&Colors::accent, &Colors::danger}},
            {&Colors::outline, {&Colors::surface, &Colors::sidebar}, 3},
            {&Colors::online, {&Colors::surface, &Colors::sidebar}, 3},
        };
        for (const Colors& colors : {theme::Light, theme::Dark}) {
            for (const Pairing& pairing : pairings) {
                const QColor ink = colors.*pairing.ink;
                for (const theme::ColorRole role : pairing.backgrounds)
                    QVERIFY2(contrast(ink, colors.*role) >= pairing.least,
                             qPrintable(ink.name() + (colors.*role).name()));
            }
            for (const QColor& avatar : theme::AvatarColors)
                QVERIFY2(contrast(colors.onAccent, avatar) >= 4.5, qPrintable(avatar.name()));
        }
    }

    void findsLinksAndCode_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QStringList>("expected");
        const auto add = [](const char* name, const QString& text, const QStringList& expected) {
            QTest::newRow(name) << text << expected;
        };
        add("in a sentence", u"See https://example.org/a?b=1."_s, {u"link https://example.org/a?b=1"_s});
        add("in brackets", u"(HTTP://example.org/Mole_(animal))"_s,
            {u"link HTTP://example.org/Mole_(animal)"_s});
        add("in quotes", u"“https://example.org”, <mailto:a@example.org>"_s,
            {u"link https://example.org"_s, u"link mailto:a@example.org"_s});
        add("in Japanese", u"これはhttps://example.org。次"_s, {u"link https://example.org"_s});
        add("reversed tail", u"https://example.org/\u202egpj.exe"_s, {u"link https://example.org/"_s});
        add("other schemes", u"file:///notes.txt javascript:go() ftp://example.org xhttp://example.org"_s,
            {});
        add("no place", u"https://... http:/// mailto:!!! mailto:ana"_s, {});
        add("code", u"run `ls https://example.org` now"_s, {u"code `ls https://example.org`"_s});
        add("block", u"```\na `b`\n``` and a stray `"_s, {u"code ```\na `b`\n```"_s});
    }

    void findsLinksAndCode() {
        QFETCH(QString, text);
        QStringList found;
        for (const TextSpan& span : findSpans(text, text.size()))
            found << (span.link.isEmpty() ? u"code "_s : u"link "_s) + text.mid(span.start, span.length);
        QTEST(found, "expected");
    }

    void codeHasAFixedWidth() {
        const auto widthOf = [](const QString& text) {
            return MessageText(text, 1000, QApplication::font(), Qt::blue, 400).size().width();
        };
        QVERIFY(widthOf(u"iiiiii"_s) < widthOf(u"WWWWWW"_s));
        QCOMPARE(widthOf(u"`iiiiii`"_s), widthOf(u"`WWWWWW`"_s));
        QCOMPARE(widthOf(u"`1 2 #*`"_s), widthOf(u"`WWWWWW`"_s));
    }

    void theLongestMessagesLayOutOnlyTheirStart_data() {
        QTest::addColumn<QString>("text");
        QTest::newRow("one word") << QString(65536, u'x');
        QTest::newRow("line breaks") << QString(65536, u'\n');
        QTest::newRow("emoji") << u"x"_s + u"🎉"_s.repeated(16383);
        QTest::newRow("accents") << u"e"_s + QString(32767, u'\u0301');
    }

    void theLongestMessagesLayOutOnlyTheirStart() {
        QFETCH(QString, text);
        TimelineRow row(textEntry(text), QApplication::font());
        row.arrange({.width = 700}, {});
        const int shown = row.text()->positionAt({0, row.height()});
        QVERIFY(shown > 0 && shown <= 2000 && !text[shown].isLowSurrogate());
        QVERIFY(row.bubbleRect().width() <= theme::BubbleMaxWidth && !row.buttonRect().isNull());
    }

    void runsEndAfterThreeMinutesAndAtMidnight() {
        const WallTime midnight(QDate(2026, 3, 4).startOfDay().toMSecsSinceEpoch());
        const auto joins = [](WallTime first, WallTime second) {
            return TimelineRow(textEntry(u"a"_s, first), {}).runsInto({textEntry(u"b"_s, second), {}});
        };
        QVERIFY(joins(midnight, midnight + 3min));
        QVERIFY(!joins(midnight, midnight + 3min + 1s));
        QVERIFY(!joins(midnight - 1s, midnight));
    }

    void aScannerReadsTheQrCode() {
        const QString scanner = QStandardPaths::findExecutable(u"zbarimg"_s);
        if (scanner.isEmpty())
            QSKIP("zbarimg is not installed");
        const QString number = u"0123456789"_s.repeated(6);
        QrCode code;
        code.setText(number);
        const QTemporaryDir folder;
        const QString picture = folder.filePath(u"code.png"_s);
        QVERIFY(code.grab().save(picture));
        test::Program scan(scanner, {u"--quiet"_s, u"--raw"_s, u"--nodbus"_s, picture});
        QCOMPARE(QString::fromUtf8(scan.finish().out).trimmed(), number);
    }

    void theChatListKeepsTheMostRecentFirst() {
        ChatListModel model({}, nullptr);
        const QAbstractItemModelTester tester(&model);
        const auto update = [&model](const QString& name, qint64 activity, const QString& draft) {
            model.update({.contact = {.name = name}, .unread = 2, .draft = draft, .activity = activity});
            return model.names().join(u' ');
        };
        QCOMPARE(update(u"ana"_s, 1, u"x"_s), u"ana"_s);
        QCOMPARE(update(u"ben"_s, 3, u"x"_s), u"ben ana"_s);
        QCOMPARE(update(u"cy"_s, 2, u"x"_s), u"ben cy ana"_s);
        QCOMPARE(update(u"ana"_s, 4, u"x"_s), u"ana ben cy"_s);
        QCOMPARE(update(u"ana"_s, 0, u"x"_s), u"ben cy ana"_s);
        QCOMPARE(update(u"cy"_s, 2, {}), u"ben ana"_s);
        QCOMPARE(model.unread(), 4);
    }
};

QTEST_MAIN(LookTest)
#include "look_test.moc"
