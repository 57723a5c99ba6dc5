#include "client/pictures/metadata.h"
#include "tests/support/cli.h"
#include "tests/support/server_process.h"

#include <QColorSpace>
#include <QDir>
#include <QJsonObject>
#include <QTest>

using namespace sotto;
using namespace sotto::test;

/// ImageMagick and ExifTool write these pictures, and judge what is left of them.
class MetadataTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    static QByteArray shell(const QString& line) {
        const Outcome outcome = Program(u"/bin/sh"_s, {u"-ec"_s, line}).finish();
        if (outcome.exitCode != 0)
            QTest::qFail((line.toUtf8() + ": " + outcome.err).constData(), __FILE__, __LINE__);
        return outcome.out;
    }

    static QByteArray load(const QString& name) {
        QFile file(name);
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    static bool store(const QString& name, const QByteArray& content) {
        QFile file(name);
        return file.open(QIODevice::WriteOnly) && file.write(content) == content.size();
    }

    /// Whatever must not leave has "SECRET" in it, or is a position.
    static void make(const QString& name, const QString& options) {
        // ImageMagick 6 writes an animated WebP that others refuse.
        shell(name == "frames.webp"_L1
                  ? u"gif2webp -quiet frames.gif -o frames.webp"_s
                  : u"convert rose: -resize 80x60! %2 -profile wide.icc %1"_s.arg(name, options));
        shell(u"exiftool -m -q -overwrite_original "
              "-Artist=SECRET -Make=SECRET -SerialNumber=SECRET -UserComment=SECRET -Comment=SECRET "
              "-XMP:Creator=SECRET -IPTC:By-line=SECRET -GPSLatitude=52.52 -GPSLatitudeRef=N "
              "-Orientation#=6 %1"_s.arg(name));
    }

    /// Of every frame, upright and in sRGB.
    static QByteArray looksOf(const QString& name) {
        return shell(u"convert %1 -auto-orient -profile srgb.icc -format '%w %h %T %#\n' info:"_s.arg(name));
    }

    static void addFormats() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("options");
        const auto row = [](const char* name, const char* options = "") {
            QTest::newRow(name) << QString::fromLatin1(name) << QString::fromLatin1(options);
        };
        const char* frames = "\\( +clone -negate \\) -set delay 7";
        row("plain.jpg");
        row("progressive.jpg", "-interlace plane");
        row("plain.png");
        row("palette.png", "-colors 16 -transparent white -interlace line");
        row("frames.gif", frames);
        row("lossy.webp");
        row("frames.webp");
        row("pages.tiff", "\\( +clone -negate \\) -compress lzw");
        row("tiles.tiff", "-define tiff:tile-geometry=16x16 -define tiff:endian=msb");
        row("phone.heic");
        row("plain.avif");
    }

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(QDir::setCurrent(m_folder.path()));
        QColorSpace wide(QColorSpace::DisplayP3);
        wide.setDescription(u"SECRET monitor"_s);
        QVERIFY(store(u"wide.icc"_s, wide.iccProfile()));
        QVERIFY(store(u"srgb.icc"_s, QColorSpace(QColorSpace::SRgb).iccProfile()));
    }

    void onlyThePictureIsLeft_data() { addFormats(); }

    void onlyThePictureIsLeft() {
        QFETCH(const QString, name);
        QFETCH(const QString, options);
        make(name, options);
        const QByteArray original = load(name);
        QVERIFY(original.contains("SECRET"));
        QVERIFY(pictures::isPicture(original.left(pictures::SignatureSize)));

        // Phones append a video, or notes of their own.
        const auto clean = pictures::withoutMetadata(original + "\0\0\0\x0esefdSECRET"_ba);
        QVERIFY(clean && store("clean-"_L1 + name, *clean));
        QVERIFY(!clean->contains("SECRET"));
        const QByteArray told = shell(u"exiftool -a -u -ee clean-"_s + name);
        QVERIFY2(!told.contains("SECRET") && !told.contains("GPS") && !told.contains("Warning"),
                 told.constData());
        if (!name.endsWith(".gif"_L1))
            QCOMPARE(looksOf("clean-"_L1 + name), looksOf(name));
        else
            QCOMPARE(shell(u"identify -format '%T %#' clean-"_s + name),
                     shell(u"identify -format '%T %#' "_s + name));
        QCOMPARE(pictures::withoutMetadata(*clean), clean);
    }

    void aPictureThatIsCutOffGivesNothingAway_data() { addFormats(); }

    void aPictureThatIsCutOffGivesNothingAway() {
        QFETCH(const QString, name);
        const QByteArray original = load(name);
        QVERIFY(!original.isEmpty());
        for (qsizetype size = 0; size < original.size(); size += 7)
            QVERIFY(!pictures::withoutMetadata(original.first(size)).value_or("").contains("SECRET"));
    }

    void rawFilesAreNotTakenForCleanAndVideosNotForPictures() {
        shell(u"convert rose: raw.tiff; exiftool -q -DNGVersion='1 4 0 0' raw.tiff"_s);
        QVERIFY(!pictures::withoutMetadata(load(u"raw.tiff"_s)));
        QVERIFY(pictures::isPicture("FUJIFILMCCD-RAW 0201") &&
                !pictures::withoutMetadata("FUJIFILMCCD-RAW 0201"));
        QVERIFY(!pictures::isPicture("\0\0\0\x14"
                                     "ftypqt  \0\0\0\0qt  heic"_ba));
    }

    void whatArrivesIsCleanUnlessTheOriginalIsAskedFor() {
        ServerProcess server;
        const Cli ana(u"ana"_s);
        const Cli ben(u"ben"_s);
        QVERIFY(server.start() && ana.join(server.invite()) && ben.join(server.invite()) &&
                ana.befriend(ben));
        const auto sent = [&](const QStringList& arguments) {
            const QString id =
                ana.run(QStringList{u"send-file"_s, u"ben"_s} + arguments).values(u"id"_s).value(0);
            return ben.succeeds({u"receive"_s})
                       ? load(ben.run({u"save"_s, id, u"saved"_s}).values(u"path"_s).value(0))
                       : QByteArray();
        };

        const QByteArray photo = load(u"plain.jpg"_s);
        const QByteArray clean = load(u"clean-plain.jpg"_s);
        QVERIFY(store(u"notes.txt"_s, photo) && store(u"large.jpg"_s, photo + QByteArray(17'000'000, 'x')));
        QCOMPARE(sent({u"notes.txt"_s}), clean);
        const QJsonObject row = ben.run({u"history"_s, u"ana"_s}).objects().last();
        QCOMPARE(QSize(row["width"_L1].toInt(), row["height"_L1].toInt()), QSize(60, 80));
        QCOMPARE(sent({u"large.jpg"_s}), clean);
        QCOMPARE(sent({u"plain.jpg"_s, u"--original"_s}), photo);

        QVERIFY(ana.run({u"send-file"_s, u"ben"_s, u"raw.tiff"_s}).failedWith(1, u"--original"_s));
        QCOMPARE(sent({u"raw.tiff"_s, u"--original"_s}), load(u"raw.tiff"_s));
    }
};

QTEST_GUILESS_MAIN(MetadataTest)
#include "metadata_test.moc"
