// Pictures from files and devices, and what the encoders make of them.

#include "client/hardware/picture_sources.h"
#include "client/voice/video/film.h"
#include "client/voice/video/ladder.h"
#include "client/voice/video/projector.h"
#include "client/voice/video/recording.h"
#include "tests/client/voice/y4m_bytes.h"
#include "tests/support/program.h"

#include <QBuffer>
#include <QSemaphore>
#include <QTemporaryDir>
#include <QTest>

namespace sotto::test {

using voice::MediaTime;
using voice::Picture;
using voice::Take;
using voice::VideoKind;

class PicturesTest : public QObject {
    Q_OBJECT

    static constexpr QSize Hd{1280, 720};
    const bench::Footage m_footage = bench::landscape({320, 180}, 10);
    QTemporaryDir m_folder;

    static Result<std::unique_ptr<voice::Y4mReader>> openBytes(const QByteArray& bytes) {
        auto file = std::make_unique<QBuffer>();
        file->setData(bytes);
        return file->open(QIODevice::ReadOnly) ? voice::Y4mReader::open(std::move(file)) : ErrorCode::Storage;
    }

    static double likeness(const Picture& one, const Picture& other) {
        return one.size() == other.size() ? bench::psnrOf(bench::squaredError(one, other)) : 0;
    }

    /// By the real decoder.
    static std::vector<Picture> decode(const std::vector<Take>& takes) {
        std::vector<Picture> pictures;
        std::atomic<std::size_t> count = 0;
        voice::Projector projector(std::make_shared<voice::VideoDesk>([&](const voice::Showing& showing) {
            pictures.push_back(showing.picture);
            ++count;
        }));
        for (const Take& take : takes)
            projector.show({}, take.frame);
        std::ignore = QTest::qWaitFor([&] { return count == takes.size(); }, PatienceMs);
        return pictures;
    }

    /// Runs a ladder in steps of a thirtieth of a second. `shot` may give a null picture.
    static std::vector<Take> film(voice::Ladder& ladder, const voice::FilmOrder& order, int from, int to,
                                  const std::function<Picture(int)>& shot) {
        std::vector<Take> takes;
        for (int number = from; number < to; ++number) {
            const MediaTime now = 1h + bench::FootageCamera::timeOf(number);
            if (const Picture picture = shot(number); !picture.isNull())
                ladder.setShot({picture, now});
            ladder.encode(order, now, [&takes](Take take) { takes.push_back(std::move(take)); });
        }
        return takes;
    }

private Q_SLOTS:
    void filesAsProgramsWriteThemGiveTheSamePicture_data() {
        QTest::addColumn<QString>("format");
        for (const char* format : {"yuv420p", "yuvj420p", "yuv422p", "yuv444p", "gray"})
            QTest::newRow(format) << QString::fromLatin1(format);
    }

    void filesAsProgramsWriteThemGiveTheSamePicture() {
        QFETCH(const QString, format);
        const QString plain = m_folder.filePath(u"plain.y4m"_s);
        const QString other = m_folder.filePath(format + ".y4m"_L1);
        QFile file(plain);
        QVERIFY(file.open(QIODevice::WriteOnly) && file.write(y4mBytes(m_footage, 2)) > 0 && file.flush());
        QCOMPARE(Program(Program::tool(u"ffmpeg"_s), {u"-i"_s, plain, u"-pix_fmt"_s, format, other})
                     .finish()
                     .exitCode,
                 0);
        const auto reader = *voice::Y4mReader::open(other);
        for (const int number : {0, 1, 0}) {
            const Picture picture = *reader->read();
            const Picture wanted = bench::stampedFrame(m_footage, number);
            QCOMPARE_GT(likeness(picture, wanted), 45);
            QCOMPARE_LE(std::abs(picture.plane(2)[999] - (format == "gray"_L1 ? 128 : wanted.plane(2)[999])),
                        3);
        }
    }

    void aFileThatCannotBePlayedSaysWhy() {
        const QByteArray good = y4mBytes(m_footage, 2);
        for (const auto& [bytes, cause] : std::initializer_list<std::pair<QByteArray, const char*>>{
                 {"", "begin"},
                 {QByteArray(good).replace("W320", "W0"), "sides"},
                 {QByteArray(good).replace("W320", "W99999"), "sides"},
                 {QByteArray(good).replace("420mpeg2", "420p10"), "8 bits"},
                 {good.first(5000), "no whole picture"}})
            QVERIFY2(openBytes(bytes).error().detail.contains(QLatin1StringView(cause)), cause);
        const auto cutOff = *openBytes(good.chopped(1));
        QVERIFY(*cutOff->read() == *cutOff->read());
    }

    void aRecordingKeepsTimeAndSizeAndNoSenderCanFillTheDisk() {
        const QDir folder(m_folder.filePath(u"recording"_s));
        const auto recording = *voice::VideoRecording::create(folder.path());
        const QSize size = m_footage.front().size();
        for (const voice::VideoTrack& track : {voice::VideoTrack{1}, {2}, {1, VideoKind::Screen}, {3}})
            recording->add(track, track.source == 3 ? u"silent"_s : u"ana"_s);
        for (const int number : {0, 1, 4}) {
            const auto time =
                std::chrono::round<std::chrono::milliseconds>(1h + bench::FootageCamera::timeOf(number));
            const Picture picture = bench::stampedFrame(m_footage, number);
            recording->write({{1}, number == 0 ? picture.scaled(size / 2) : picture, time, size});
            recording->write({{2}, picture, number * 24h, size});
            recording->write({{1, VideoKind::Screen}, picture, time, size});
        }
        QVERIFY(recording->commit());
        QCOMPARE(folder.entryList(QDir::Files),
                 QStringList({u"ana (2).y4m"_s, u"ana (screen).y4m"_s, u"ana.y4m"_s}));
        const auto file = *voice::Y4mReader::open(folder.filePath(u"ana.y4m"_s));
        for (const int number : {0, 1, 1, 1, 4, 0}) {
            const Picture picture = *file->read();
            QCOMPARE(bench::stampOf(picture), number);
            QCOMPARE(picture.size(), size);
        }
        QCOMPARE_LT(QFileInfo(folder.filePath(u"ana (2).y4m"_s)).size(),
                    30 * 100 * m_footage.front().bytes().size());
    }

    void whatDevicesGiveBecomesThePicture_data() {
        using enum platform::RawPicture::Format;
        QTest::addColumn<platform::RawPicture::Format>("format");
        QTest::addColumn<QString>("options");
        QTest::addColumn<int>("bytesPerPixel");
        QTest::newRow("BGRx") << Bgrx << "-f rawvideo -pix_fmt bgr0" << 4;
        QTest::newRow("RGBx") << Rgbx << "-f rawvideo -pix_fmt rgb0" << 4;
        QTest::newRow("YUY2") << Yuy2 << "-f rawvideo -pix_fmt yuyv422" << 2;
        QTest::newRow("NV12") << Nv12 << "-f rawvideo -pix_fmt nv12" << 1;
        QTest::newRow("I420") << I420 << "-f rawvideo -pix_fmt yuv420p" << 1;
        QTest::newRow("JPEG") << Jpeg << "-f mjpeg -q:v 2 -huffman default -pix_fmt yuvj420p" << 0;
    }

    void whatDevicesGiveBecomesThePicture() {
        QFETCH(const platform::RawPicture::Format, format);
        QFETCH(const QString, options);
        QFETCH(const int, bytesPerPixel);
        const QByteArray bytes = Program(Program::tool(u"ffmpeg"_s), u"-i - %1 -"_s.arg(options).split(u' '))
                                     .finish(y4mBytes(m_footage, 1))
                                     .out;
        const Picture wanted = bench::stampedFrame(m_footage, 0);
        platform::RawPicture raw{format, wanted.size(), bytesPerPixel * wanted.size().width(), bytes};
        const Picture picture = hardware::toPicture(raw);
        QCOMPARE_GT(likeness(picture, wanted), 36);
        for (const int plane : {1, 2})
            QCOMPARE_LE(std::abs(picture.plane(plane)[9999] - wanted.plane(plane)[9999]), 3);
        raw.bytes = raw.bytes.first(bytesPerPixel == 0 ? 50 : bytes.size() - 1);
        QVERIFY(hardware::toPicture(raw).isNull());
    }

    void gradesShareTheSendersLinkFromTheLowestUp() {
        using Rungs = std::vector<voice::Rung>;
        const auto rungs = [](protocol::GradeSet wanted, int bitRate, QSize size = Hd) {
            return voice::rungsFor(VideoKind::Camera, voice::fullSizeOf(VideoKind::Camera, size),
                                   {{wanted}, bitRate});
        };
        QVERIFY(rungs(0, 5'000'000).empty());
        QVERIFY(rungs(7, 5'000'000, {1920, 1080}) ==
                Rungs({{1, 150'000, Hd / 4}, {2, 500'000, Hd / 2}, {4, 1'500'000, Hd}}));
        QVERIFY(rungs(7, 700'000) == Rungs({{1, 150'000, Hd / 4}, {6, 500'000, Hd / 2}}));
        QVERIFY(rungs(4, 300'000) == Rungs({{4, 300'000, Hd / 2}}));
        QVERIFY(rungs(6, 5'000'000, Hd / 2) == Rungs({{6, 500'000, Hd / 2}}));
    }

    void aCameraDecodesWithoutItsExtraFramesAndSendsKeyFramesOnlyWhenAsked() {
        voice::Ladder ladder(VideoKind::Camera);
        const auto shot = [this](int number) { return bench::stampedFrame(m_footage, number); };
        QVERIFY(film(ladder, {}, 0, 5, shot).empty());
        std::vector<Take> takes = film(ladder, {{2}, 500'000}, 5, 65, shot);
        const auto keys = [](const std::vector<Take>& all) {
            return std::ranges::count_if(all, [](const Take& take) { return take.frame.isKey; });
        };
        QCOMPARE(takes.size(), 60U);
        QCOMPARE(keys(takes), 1);
        const std::vector<Picture> whole = decode(takes);
        QCOMPARE(std::erase_if(takes, [](const Take& take) { return take.frame.isExtra; }), 30U);
        QVERIFY(decode(takes).at(29) == whole.at(58));
        QCOMPARE_GT(likeness(whole.at(59), shot(64)), 34);
        QCOMPARE(keys(film(ladder, {{2, 2}, 500'000}, 65, 75, shot)), 1);
    }

    void aSourceThatHangsHoldsNobodyUpAndOffersNothingLater() {
        const auto desk = std::make_shared<voice::VideoDesk>();
        const auto release = std::make_shared<QSemaphore>();
        const auto footage = std::make_shared<bench::Footage>(m_footage);
        std::optional<voice::Film> film(
            std::in_place, desk, VideoKind::Camera,
            [release, footage] {
                release->acquire();
                return bench::FootageCamera::factory(footage)();
            },
            voice::Film::Watcher());
        film.reset();
        release->release();
        QTRY_COMPARE_WITH_TIMEOUT(footage.use_count(), 1, PatienceMs);
        QVERIFY(!desk->offers().camera);
    }

    void aScreenEndsSharpAndThenCostsNothing() {
        voice::Ladder ladder(VideoKind::Screen);
        const voice::FilmOrder order{{4}, 2'400'000};
        const auto shot = [](int number) { return bench::printedPage(Hd, 20 * std::min(number, 10)); };
        const std::vector<Picture> pictures = decode(film(ladder, order, 0, 90, shot));
        QCOMPARE_GT(likeness(pictures.front(), shot(0)), 30);
        QCOMPARE_GT(likeness(pictures.back(), shot(10)), 42);
        QVERIFY(film(ladder, order, 90, 120, shot).empty());

        const std::vector<Picture> anew =
            decode(film(ladder, {{4, 4}, order.bitRate}, 120, 121, [](int) { return Picture(); }));
        QCOMPARE_GT(likeness(anew.at(0), shot(10)), 30);
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::PicturesTest)
#include "pictures_test.moc"
