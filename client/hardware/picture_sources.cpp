#include "client/hardware/picture_sources.h"

#include "client/voice/video/y4m_file.h"

#include <QFileInfo>

#include <libyuv/convert.h>

namespace sotto::hardware {
namespace {

using Format = platform::RawPicture::Format;
using Source = std::unique_ptr<voice::PictureSource>;

constexpr auto CameraFileVariable = "SOTTO_CAMERA";
/// A camera that gives this many useless pictures in a row will give no other.
constexpr int MostUselessPictures = 90;

class FeedSource final : public voice::PictureSource {
public:
    FeedSource(std::unique_ptr<platform::Feed> feed, ErrorCode ifUseless)
        : m_feed(std::move(feed)), m_ifUseless(ifUseless) {}

    Result<std::optional<voice::Shot>> next() override {
        const auto raw = m_feed->next();
        const voice::MediaTime time = voice::mediaNow();
        if (!raw)
            return raw.error();
        if (const std::optional<platform::RawPicture>& given = *raw) {
            voice::Picture picture = toPicture(*given);
            m_useless = picture.isNull() ? m_useless + 1 : 0;
            if (m_useless == 0)
                return std::optional(voice::Shot{std::move(picture), time});
        }
        if (m_useless >= MostUselessPictures)
            return m_ifUseless;
        return std::optional<voice::Shot>();
    }

private:
    std::unique_ptr<platform::Feed> m_feed;
    ErrorCode m_ifUseless;
    int m_useless = 0;
};

Result<Source> sourceOf(Result<std::unique_ptr<platform::Feed>> feed, ErrorCode ifUseless) {
    if (!feed)
        return feed.error();
    return Source(std::make_unique<FeedSource>(*std::move(feed), ifUseless));
}

bool hasAllBytes(const platform::RawPicture& raw) {
    const qsizetype lines = raw.size.height();
    const qsizetype evenWidth = qsizetype{raw.size.width() + 1} / 2 * 2;
    const auto holds = [&raw](qsizetype count, qsizetype lineSize) {
        return raw.stride >= lineSize && raw.bytes.size() >= (count - 1) * raw.stride + lineSize;
    };
    switch (raw.format) {
    case Format::Bgrx:
    case Format::Rgbx: return holds(lines, qsizetype{4} * raw.size.width());
    case Format::Yuy2: return holds(lines, 2 * evenWidth);
    case Format::Nv12:
    case Format::I420: return holds(lines + (lines + 1) / 2, std::max<qsizetype>(evenWidth, raw.stride));
    case Format::Jpeg: break;
    }
    return true;
}

} // namespace

voice::Picture toPicture(const platform::RawPicture& raw) {
    if (raw.size.isEmpty() || !hasAllBytes(raw))
        return {};
    voice::Picture picture(raw.size);
    const auto convert = [&picture](auto function, auto... from) {
        return function(from..., picture.writablePlane(0), picture.stride(0), picture.writablePlane(1),
                        picture.stride(1), picture.writablePlane(2), picture.stride(2),
                        picture.size().width(), picture.size().height()) == 0;
    };
    const std::uint8_t* bytes = unsignedData(raw.bytes);
    const qsizetype lumaSize = qsizetype{raw.stride} * raw.size.height();
    const int half = raw.stride / 2;
    bool isConverted = false;
    switch (raw.format) {
    // libyuv names the bytes from the last to the first.
    case Format::Bgrx: isConverted = convert(libyuv::ARGBToI420, bytes, raw.stride); break;
    case Format::Rgbx: isConverted = convert(libyuv::ABGRToI420, bytes, raw.stride); break;
    case Format::Yuy2: isConverted = convert(libyuv::YUY2ToI420, bytes, raw.stride); break;
    case Format::Nv12:
        isConverted = convert(libyuv::NV12ToI420, bytes, raw.stride, bytes + lumaSize, raw.stride);
        break;
    case Format::I420:
        isConverted = convert(libyuv::I420Copy, bytes, raw.stride, bytes + lumaSize, half,
                              bytes + lumaSize + qsizetype{half} * picture.sizeOf(1).height(), half);
        break;
    case Format::Jpeg:
        isConverted = convert(
            [&raw](auto... rest) { return libyuv::MJPGToI420(rest..., raw.size.width(), raw.size.height()); },
            bytes, static_cast<std::size_t>(raw.bytes.size()));
        picture.limitRange();
        break;
    }
    return isConverted ? picture : voice::Picture();
}

QList<platform::Camera> listCameras() {
    const QString file = qEnvironmentVariable(CameraFileVariable);
    return file.isEmpty() ? platform::cameras() : QList<platform::Camera>{{{}, QFileInfo(file).fileName()}};
}

voice::SourceFactory cameraSource(const QByteArray& id) {
    return [id, file = qEnvironmentVariable(CameraFileVariable)]() -> Result<Source> {
        if (!file.isEmpty()) {
            auto reader = voice::Y4mReader::open(file);
            if (!reader)
                return reader.is(ErrorCode::Malformed) ? ErrorCode::CameraUnfit : ErrorCode::NoCamera;
            return Source(std::make_unique<voice::FileCamera>(*std::move(reader)));
        }
        const QList<platform::Camera> all = platform::cameras();
        if (all.isEmpty())
            return ErrorCode::NoCamera;
        const bool isThere = std::ranges::count(all, id, &platform::Camera::id) > 0;
        return sourceOf(platform::openCamera(isThere ? id : all.first().id), ErrorCode::CameraUnfit);
    };
}

voice::SourceFactory sharedSource(const platform::Shareable& what) {
    return [what] { return sourceOf(platform::startSharing(what), ErrorCode::SharingUnavailable); };
}

} // namespace sotto::hardware
