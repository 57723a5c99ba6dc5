// What needs no server: colours, the parts of a message, the QR code and the order of the chat list.

#include "client/core/api/wording.h"
#include "client/gui/app/language.h"
#include "client/gui/features/contact/qr_code.h"
#include "client/gui/features/timeline/timeline_row.h"
#include "client/gui/images/pictures.h"
#include "client/gui/media/decoder.h"
#include "client/gui/state/chat_list_model.h"
#include "client/gui/state/entry_wording.h"
#include "client/gui/theme/theme.h"
#include "client/gui/widgets/avatar.h"
#include "client/gui/widgets/bidi.h"
#include "tests/support/program.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QFontDatabase>
#include <QGlyphRun>
#include <QLibraryInfo>
#include <QPainter>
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
            {&Colors::onAccent,
             {&Colors::accent, &Colors::accentHover, &Colors::accentInset, &Colors::danger}},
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

    void signsAreDrawnAsTheyWereTyped() {
        const QString typed = u"12x45 0x1F -> <- => 1:2 a--b (c)"_s;
        QTextLayout layout(typed, QApplication::font());
        layout.beginLayout();
        layout.createLine().setLineWidth(1000);
        layout.endLayout();
        const QGlyphRun run = layout.glyphRuns().value(0);
        QCOMPARE(run.rawFont().familyName(), u"Roboto"_s);
        QCOMPARE(run.glyphIndexes(), run.rawFont().glyphIndexesForString(typed));
    }

    void codeHasAFixedWidth() {
        const auto widthOf = [](const QString& text) {
            return MessageText(text, text::findSpans(text), 1000, QApplication::font(), Qt::blue, 400)
                .size()
                .width();
        };
        QVERIFY(widthOf(u"iiiiii"_s) < widthOf(u"WWWWWW"_s));
        QCOMPARE(widthOf(u"`iiiiii`"_s), widthOf(u"`WWWWWW`"_s));
        QCOMPARE(widthOf(u"`1 2 #*`"_s), widthOf(u"`WWWWWW`"_s));
    }

    void theHeartIsRed() {
        if (!QFontDatabase::hasFamily(u"Noto Color Emoji"_s))
            QSKIP("Noto Color Emoji is not installed");
        const MessageText text(u"❤️ it"_s, {}, 100, QApplication::font(), Qt::black, 200);
        QImage picture(text.size(), QImage::Format_RGB32);
        picture.fill(Qt::white);
        QPainter painter(&picture);
        text.paint(painter, {}, picture.rect(), {});
        const QColor middle = picture.pixelColor(8, picture.height() / 2);
        QVERIFY2(middle.red() > 180 && middle.green() < 120, qPrintable(middle.name()));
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

    void aRowSaysWhomItDidNotReach() {
        using core::DeliveryState;
        const auto saysSo = [](const core::Entry& entry) {
            TimelineRow row(entry, QApplication::font());
            row.arrange({.width = theme::ChatMinWidth}, entry);
            return !row.failureRect().isNull() && row.failureRect().bottom() < row.height();
        };
        core::Entry entry{.conversation = u"ben"_s, .outgoing = true, .text = u"hello"_s};
        const TimelineRow before(entry, QApplication::font());
        QVERIFY(!saysSo(entry));
        entry.failedFor = QStringList{u"cy"_s, u"ben"_s};
        entry.delivery = DeliveryState::Read;
        QVERIFY(saysSo(entry) && !before.shows(entry));
        QVERIFY(EntryWording::spoken(entry).endsWith(u"Read, Not delivered to "_s +
                                                     QLocale().createSeparatedList({u"ben"_s, u"cy"_s})));
        entry.failedFor = QStringList(40, u"di"_s);
        QVERIFY(EntryWording::failure(entry).endsWith(" 30 others"_L1));

        // The red bubble says it, but an event has no bubble.
        entry.failedFor = QStringList{u"ben"_s};
        entry.delivery = DeliveryState::Failed;
        QVERIFY(!saysSo(entry));
        entry.kind = core::EntryKind::Deleted;
        QVERIFY(saysSo(entry));
    }

    void aTimerThatNobodyIsKnownToHaveSetNamesNobody() {
        QCOMPARE(EntryWording::event(
                     {.conversation = u"ben"_s, .kind = core::EntryKind::TimerSet, .lifetime = 1h}),
                 u"Messages disappear after 1 hour"_s);
    }

    void aTakeoverNamesOnlyTheNewOwner() {
        QCOMPARE(EntryWording::event({.kind = core::EntryKind::OwnerChanged, .subjects = {u"fay"_s}}),
                 u"fay owns the group now"_s);
    }

    void aNameCannotReverseItsNeighbours() {
        QCOMPARE(isolated(u"Ana\u202e"_s), u"Ana"_s);
        QCOMPARE(isolated(u"\u2069שלום\n12"_s), u"\u2068שלום 12\u2069"_s);
    }

    void onlyPlainPicturesOfBoundedSizeAreDecoded() {
        QImage picture(800, 400, QImage::Format_Mono);
        picture.fill(1);
        QCOMPARE(decodePicture(encodePicture(picture, "png"), {200, 200}).size(), QSize(200, 100));
        QCOMPARE(decodePicture(encodePicture(picture, "jpeg"), {900, 900}).size(), picture.size());
        QVERIFY(decodePicture(encodePicture(picture, "bmp"), {200, 200}).isNull());
        QVERIFY(decodePicture("<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>"_ba, {200, 200})
                    .isNull());
        QImage huge(17'000, 16'000, QImage::Format_Mono);
        huge.fill(1);
        QVERIFY(decodePicture(encodePicture(huge, "png"), {200, 200}).isNull());
    }

    void largeAndTurnedPicturesAreShownUpright_data() {
        QTest::addColumn<QString>("options");
        QTest::addColumn<int>("orientation");
        QTest::newRow("a JPEG on its side") << u"jpg:picture"_s << 6;
        for (int orientation = 2; orientation <= 8; ++orientation)
            QTest::addRow("a PNG, %d", orientation) << u"png:picture"_s << orientation;
        QTest::newRow("a large palette") << u"-sample 5200x3900 png8:picture"_s << 6;
        QTest::newRow("a large interlaced one")
            << u"-sample 5200x3900 -interlace PNG -quality 10 png32:picture"_s << 1;
    }

    void largeAndTurnedPicturesAreShownUpright() {
        QFETCH(const QString, options);
        QFETCH(const int, orientation);
        const QTemporaryDir folder;
        // The expected picture is turned by ImageMagick.
        const QString script =
            u"cd \"$1\"; convert -size 200x150 '(' xc:red xc:lime +append ')' '(' xc:blue xc:white +append "
            u"')' -append "
            "+repage start.png && convert start.png %1 && exiftool -q -n -Orientation=%2 picture && "
            "convert start.png -orient $(cut -d' ' -f%2 <<<'top-left top-right bottom-right bottom-left "
            "left-top "
            "right-top right-bottom left-bottom') -auto-orient +repage -strip expected.png"_s.arg(options)
                .arg(orientation);
        QCOMPARE(test::Program(u"/bin/bash"_s, {u"-c"_s, script, u"bash"_s, folder.path()}).finish().exitCode,
                 0);
        QFile file(folder.filePath(u"picture"_s));
        QVERIFY(file.open(QIODevice::ReadOnly));
        const QImage shown = decodePicture(file.readAll(), {400, 400});
        const QImage expected(folder.filePath(u"expected.png"_s));
        QCOMPARE(shown.size(), expected.size());
        for (const QPoint point : {QPoint(50, 50), QPoint(250, 50), QPoint(50, 250), QPoint(250, 250)})
            QCOMPARE((shown.pixel(point) & 0xff808080), (expected.pixel(point) & 0xff808080));
    }

    void aBlackLogoShowsInBothThemes() {
        QImage logo(64, 64, QImage::Format_ARGB32);
        logo.fill(Qt::transparent);
        QPainter(&logo).fillRect(24, 24, 16, 16, Qt::black);
        for (const theme::Colors* colors : {&theme::Dark, &theme::Light}) {
            QImage screen(64, 64, QImage::Format_RGB32);
            screen.fill(colors->surface);
            QPainter painter(&screen);
            paintAvatar(painter, screen.rect(), {u"ana"_s, u"Ana"_s, logo});
            QVERIFY(contrast(screen.pixelColor(32, 32), screen.pixelColor(12, 32)) > 4.5);
        }
    }

    void aDisplayNameCannotPassForSomeoneElse() {
        const auto chat = [](const QString& name, const QString& displayName) {
            return core::Chat{
                .contact = {.name = name, .state = core::ContactState::Accepted, .displayName = displayName},
                .activity = 1};
        };
        ChatListModel model({chat(u"ben"_s, {}), chat(u"cy"_s, u"Cy Ode"_s), chat(u"mal"_s, u"Mal"_s)},
                            nullptr);
        QCOMPARE(model.titleOf(u"mal"_s), u"Mal"_s);
        model.update(chat(u"mal"_s, u"B\u0435n"_s));
        QCOMPARE(model.titleOf(u"mal"_s), u"mal (B\u0435n)"_s);
        model.update(chat(u"mal"_s, u"Cy Ode"_s));
        QCOMPARE(model.titleOf(u"cy"_s), u"cy (Cy Ode)"_s);
        model.update(chat(u"mal"_s, u"\u3164"_s));
        QCOMPARE(model.titleOf(u"mal"_s), u"mal"_s);
    }

    void germanHasPluralsDatesAndTheCoresSentences() {
        const QLocale german(QLocale::German);
        const Language language(german);
        QLocale::setDefault(german);
        const auto restore = qScopeGuard([] { QLocale::setDefault(QLocale::system()); });
        QCOMPARE(EntryWording::duration(24h), u"1 Tag"_s);
        QCOMPARE(EntryWording::duration(72h), u"3 Tage"_s);
        QCOMPARE(EntryWording::day({2020, 3, 4}), u"Mittwoch, 4. März 2020"_s);
        QCOMPARE(ChatListModel::tr("Blocked"), u"Blockiert"_s);
        QVERIFY(core::describe({ErrorCode::WrongPassphrase}).startsWith("Falsche Passphrase"_L1));
    }

    void theCatalogueHasEveryStringOfTheSources() {
        const QDir root(QStringLiteral(SOTTO_SOURCE_DIR));
        const QTemporaryDir folder;
        const QString copy = folder.filePath(u"sotto_de.ts"_s);
        QVERIFY(QFile::copy(root.filePath(u"resources/translations/sotto_de.ts"_s), copy));
        test::Program update(QLibraryInfo::path(QLibraryInfo::BinariesPath) + u"/lupdate"_s,
                             {u"-I"_s, root.path(), root.filePath(u"client/gui"_s),
                              root.filePath(u"client/core"_s), root.filePath(u"client/passphrase"_s),
                              root.filePath(u"client/platform"_s), u"-ts"_s, copy});
        QCOMPARE(update.finish().exitCode, 0);
        const QByteArray catalogue = test::contentsOf(folder.path());
        QVERIFY(catalogue.count("<message") > 400);
        QVERIFY2(!catalogue.contains("type=\"unfinished\"") && !catalogue.contains("type=\"vanished\""),
                 "Update the catalogue, as docs/users/guide.md says under Languages");
    }

    void aScannerReadsTheQrCode() {
        const QString scanner = test::Program::tool(u"zbarimg"_s);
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
        QCOMPARE(update(u"cy"_s, 0, {}), u"ben ana"_s);
        QCOMPARE(model.unread(), 4);
    }
};

QTEST_MAIN(LookTest)
#include "look_test.moc"
