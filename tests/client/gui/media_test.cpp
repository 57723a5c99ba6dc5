// Pictures, sound and video: the confined decoders, and what Ben's window makes of Ana's files.

#include "client/gui/media/decoder.h"
#include "tests/client/gui/driver/window_driver.h"
#include "tests/e2e/lines.h"

#include <QRandomGenerator>

using namespace sotto;
using namespace sotto::test;
using gui::Bubble;
using gui::Decoder;

class MediaTest : public QObject, Newsroom {
    Q_OBJECT

    QTemporaryDir m_folder;
    std::unique_ptr<WindowDriver> m_ben;

    QString path(const char* name) const { return m_folder.filePath(QString::fromLatin1(name)); }

    QByteArray bytesOf(const char* name) const {
        QFile file(path(name));
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    static bool make(const char* tool, const QStringList& arguments) {
        return Program(Program::tool(QString::fromLatin1(tool)), arguments).finish().exitCode == 0;
    }

    static QString nameOf(const QColor& color) {
        return color.red() > 200 && color.blue() < 60   ? u"red"_s
               : color.blue() > 200 && color.red() < 60 ? u"blue"_s
                                                        : color.name();
    }

    QString colorOfLastRow() const {
        const gui::TimelineView& view = m_ben->timeline();
        const int last = view.rowCount() - 1;
        const QPoint inRow = view.row(last).rectOf(Bubble::Part::Picture).center() - QPoint(50, 0);
        return nameOf(view.viewport()->grab().toImage().pixelColor(m_ben->inViewport(last, inRow)));
    }

    QString colorInViewer() {
        QWidget& picture = m_ben->widget("picture");
        return nameOf(picture.grab().toImage().pixelColor(picture.rect().center()));
    }

private Q_SLOTS:
    void initTestCase() {
        for (const auto& [name, color] :
             {std::pair("red.png", Qt::red), {"red.jpg", Qt::red}, {"blue.jpg", Qt::blue}}) {
            QImage picture(320, 240, QImage::Format_RGB32);
            picture.fill(color);
            QVERIFY(picture.save(path(name)));
        }
        const QStringList redThenBlue =
            words("-f lavfi -i color=red:320x240:5:1[a];color=blue:320x240:5:1[b];[a][b]concat");
        for (const char* name : {"a.gif", "a.webp", "a.mp4", "a.webm"})
            QVERIFY2(make("ffmpeg", redThenBlue + QStringList{u"-loop"_s, u"0"_s, path(name)}), name);
        QVERIFY(make("heif-enc", {path("red.png"), u"-o"_s, path("red.heic")}));
        QVERIFY(make("ffmpeg", words("-f lavfi -i sine=440:d=2") << path("a.mp3")));
        QVERIFY(open() && ana.befriend(ben));
        m_ben = std::make_unique<WindowDriver>(ben.profilePath());
        QVERIFY(m_ben->waitUntilOnline());
        m_ben->choose("chatList", ana.name);
    }

    void cleanupTestCase() { m_ben.reset(); }

    void eachFormatIsDecodedAndABadFileCostsOnlyItsPreview_data() {
        QTest::addColumn<Decoder::Kind>("kind");
        for (const char* name : {"red.png", "red.jpg", "red.heic", "a.gif", "a.webp"})
            QTest::newRow(name) << Decoder::Kind::Picture;
        for (const char* name : {"a.mp4", "a.webm"})
            QTest::newRow(name) << Decoder::Kind::Stream;
    }

    void eachFormatIsDecodedAndABadFileCostsOnlyItsPreview() {
        QFETCH(const Decoder::Kind, kind);
        const QByteArray file = bytesOf(QTest::currentDataTag());
        const QImage picture = gui::decodeStill(kind, file, {160, 160}).picture;
        QCOMPARE(picture.size(), QSize(160, 120));
        QCOMPARE(nameOf(picture.pixelColor(80, 60)), "red"_L1);
        QVERIFY(gui::decodeStill(kind, file.first(12), {160, 160}).picture.isNull());
        QRandomGenerator random(1);
        for (int round = 0; round < 4; ++round) {
            QByteArray bad = file;
            for (int flips = 0; flips < 8; ++flips)
                bad[random.bounded(bad.size())] = static_cast<char>(random.generate());
            const QSize size = gui::decodeStill(kind, bad, {160, 160}).picture.size();
            QVERIFY(size.width() <= 160 && size.height() <= 160);
        }
    }

    void aPlaylistReadsNoOtherFile() {
        const QByteArray playlist = "ffconcat version 1.0\nfile " + path("a.mp4").toUtf8() + '\n';
        QVERIFY(gui::decodeStill(Decoder::Kind::Stream, playlist, {160, 160}).picture.isNull());
    }

    void soundComesOutWhole() {
        gui::Decoder decoder(Decoder::Kind::Stream, bytesOf("a.mp3"), {1, 1});
        QByteArray sound;
        for (; !decoder.isOver(); decoder.wait()) {
            decoder.want(8);
            while (const auto piece = decoder.take())
                sound += piece->sound;
        }
        // Two seconds at 48 kHz, in two channels of 16 bits.
        QVERIFY2(std::abs(sound.size() - (2 * 48'000 * 4)) < 20'000,
                 qPrintable(QString::number(sound.size())));
        QVERIFY(decoder.length() > 1900ms && decoder.length() < 2200ms);
    }

    void anAnimationMoves_data() {
        QTest::addColumn<QString>("name");
        QTest::newRow("GIF") << u"a.gif"_s;
        QTest::newRow("WebP") << u"a.webp"_s;
    }

    void anAnimationMoves() {
        QFETCH(const QString, name);
        QVERIFY(does(ana, "send-file ben %", {m_folder.filePath(name)}));
        m_ben->rowWith(name);
        EVENTUALLY_EQUAL(colorOfLastRow(), "blue"_L1);
        EVENTUALLY_EQUAL(colorOfLastRow(), "red"_L1);
    }

    void aVideoPlaysInTheChat() {
        QVERIFY(does(ana, "send-file ben %", {path("a.mp4")}));
        m_ben->rowWith(u"a.mp4"_s);
        EVENTUALLY_EQUAL(colorOfLastRow(), "red"_L1);
        m_ben->clickPart(u"a.mp4"_s, Bubble::Part::Picture);
        EVENTUALLY_EQUAL(colorOfLastRow(), "blue"_L1);
    }

    void photosMakeAnAlbumThatTheViewerStepsThrough() {
        QVERIFY(does(ana, "send-file ben % %", {path("red.heic"), path("blue.jpg")}));
        EVENTUALLY(m_ben->rowWith(u"blue.jpg"_s).placement().tile == gui::TimelineRow::Tile::SecondHalf);
        m_ben->clickPart(u"blue.jpg"_s, Bubble::Part::Picture);
        EVENTUALLY_EQUAL(colorInViewer(), "blue"_L1);
        EVENTUALLY(m_ben->widget("previousPicture").isEnabled());
        QCOMPARE(m_ben->flaws(), QStringList());
        m_ben->press(Qt::Key_Left);
        EVENTUALLY_EQUAL(colorInViewer(), "red"_L1);
        m_ben->press(Qt::Key_Escape);
    }

    void aPictureIsShownFirstAndEnterSendsItWithItsCaption() {
        m_ben->click("attach");
        m_ben->choosePath(path("red.jpg"));
        QWidget& preview = m_ben->widget("offerPreview");
        EVENTUALLY_EQUAL(nameOf(preview.grab().toImage().pixelColor(preview.rect().center())), "red"_L1);
        m_ben->activate();
        m_ben->type(u"The *harbour*"_s);
        m_ben->press(Qt::Key_Return);
        QCOMPARE(m_ben->rowWith(u"red.jpg"_s).entry().words(), u"The harbour"_s);
        EVENTUALLY(does(ana, "receive") &&
                   run(ana, "history ben").values(u"text"_s).contains(u"The *harbour*"_s));
    }

    void theChatListsItsMediaAndNothingReadableIsOnDisk() {
        m_ben->click("shared");
        EVENTUALLY_EQUAL(m_ben->widget<QListView>("sharedMedia").model()->rowCount(), 6);
        QCOMPARE(m_ben->flaws(), QStringList());
        QVERIFY(!contentsOf(ben.profilePath()).contains(bytesOf("blue.jpg").last(200)));
    }
};

QTEST_MAIN(MediaTest)
#include "media_test.moc"
