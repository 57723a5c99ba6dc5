#include "client/decoders/picture/frames.h"

#include "client/decoders/picture/heic.h"
#include "client/decoders/picture/large_png.h"
#include "client/pictures/metadata.h"

#include <QBuffer>
#include <QColorSpace>
#include <QImageReader>

namespace sotto::decoders {
namespace {

/// Named here, so that no other format's code ever sees the bytes.
constexpr std::array PictureFormats{"png", "jpeg", "gif", "webp"};
constexpr qint64 MostPixels = 256'000'000;
/// Qt decodes all but a JPEG whole.
constexpr qint64 MostPixelsAtOnce = 16'000'000;
constexpr qint64 MostHeicPixels = 64'000'000;
/// As in browsers, a frame that claims less shows for the usual time.
constexpr int ShortestFrameMs = 20;
constexpr int UsualFrameMs = 100;

QImage decodeScaled(QImageReader& reader, const Job& job) {
    const QSize size = reader.size();
    const qint64 pixels = qint64{size.width()} * size.height();
    const bool shrinksMeanwhile = reader.format() == "png" || reader.format() == "jpeg";
    if (size.isEmpty() || pixels > (shrinksMeanwhile ? MostPixels : MostPixelsAtOnce))
        return {};
    const QSize wanted = job.fitted(size);
    if (reader.format() == "png" && pixels > MostPixelsAtOnce)
        return decodeLargePng(job.file, wanted);
    if (wanted != size && shrinksMeanwhile)
        reader.setScaledSize(wanted);
    return reader.read();
}

/// Qt does this by itself for a JPEG.
QImage upright(const QImage& picture, int orientation) {
    constexpr std::array Degrees{0, 0, 180, 180, 270, 90, 90, 270};
    const bool isMirrored = orientation == 2 || orientation == 4 || orientation == 5 || orientation == 7;
    return picture.mirrored(isMirrored, false)
        .transformed(QTransform().rotate(Degrees.at(std::clamp(orientation, 1, 8) - 1)));
}

void givePicture(const Job& job, QImage picture, qint64 time) {
    if (const QSize wanted = job.fitted(picture.size()); wanted != picture.size())
        picture = picture.scaled(wanted, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    if (picture.colorSpace().isValid())
        picture.convertToColorSpace(QColorSpace::SRgb);
    picture.convertTo(QImage::Format_ARGB32_Premultiplied);
    Job::give({PieceHeader::Picture, time, 0, picture.width(), picture.height()},
              {picture.constBits(), picture.sizeInBytes()});
}

/// Returns the time at which its last frame ends, which is `time` again for a still picture or a failure.
qint64 playOnce(Job& job, const char* format, qint64 time) {
    QBuffer source(&job.file);
    source.open(QIODevice::ReadOnly);
    QImageReader reader(&source, format);
    reader.setAutoDetectImageFormat(false);
    reader.setAutoTransform(true);
    for (QImage frame; !(frame = decodeScaled(reader, job)).isNull();) {
        const bool moves = reader.supportsAnimation() && reader.imageCount() > 1;
        if (time == 0)
            Job::give({PieceHeader::Length, moves ? 1 : 0});
        givePicture(job,
                    reader.format() == "png" ? upright(frame, pictures::orientationOfPng(job.file)) : frame,
                    time);
        if (!moves)
            break;
        time += reader.nextImageDelay() < ShortestFrameMs ? UsualFrameMs : reader.nextImageDelay();
    }
    return time;
}

} // namespace

void loadPictureFormats() {
    // A progressive picture needs three bytes or more for each pixel. libjpeg takes its limit from here.
    qputenv("JPEGMEM", "320M");
    loadHeicCodecs();
    for (const char* format : PictureFormats) {
        QBuffer nothing;
        nothing.open(QIODevice::ReadOnly);
        QImageReader reader(&nothing, format);
        reader.setAutoDetectImageFormat(false);
        reader.canRead();
    }
}

void giveFrames(Job& job) {
    if (job.file.mid(4, 4) == "ftyp") {
        if (const QImage picture = decodeHeic(job.file, MostHeicPixels); !picture.isNull()) {
            Job::give({});
            givePicture(job, picture, 0);
        }
        return;
    }
    for (const char* format : PictureFormats) {
        for (qint64 time = 0, before = -1; time != before;)
            before = std::exchange(time, playOnce(job, format, time));
    }
}

} // namespace sotto::decoders
