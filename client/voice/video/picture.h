#pragma once

#include "common/base/bytes.h"
#include "common/base/result.h"
#include "common/protocol/video.h"

#include <QSize>

namespace sotto::voice {

using protocol::MediaTime;
using protocol::VideoKind;
using protocol::VideoTrack;

using protocol::mediaNow;

/// Nothing larger is sent or decoded.
inline constexpr int LongestVideoSide = 5120;
inline constexpr qint64 MostVideoPixels = 5'200'000;
bool isVideoSize(QSize size);

/// The planes Y, U and V of 4:2:0 with BT.601's limited range, each without gaps. A copy shares them.
class Picture {
public:
    static constexpr int Planes = 3;

    Picture() = default;
    /// With any content.
    explicit Picture(QSize size);

    bool isNull() const { return m_bytes.isEmpty(); }
    QSize size() const { return m_size; }
    ByteView bytes() const { return m_bytes; }
    MutableBytes writable() { return mutableBytes(m_bytes); }

    QSize sizeOf(int plane) const;
    int stride(int plane) const { return sizeOf(plane).width(); }
    const std::uint8_t* plane(int plane) const { return unsignedData(m_bytes) + offsetOf(plane); }
    std::uint8_t* writablePlane(int plane) { return writable().data() + offsetOf(plane); }

    /// For planes that were filled with the full range, from 0 to 255.
    void limitRange();
    Picture scaled(QSize size) const;
    /// As QImage::Format_RGB32, into lines that are `lineSize` bytes apart.
    void toRgb(std::uint8_t* pixels, qsizetype lineSize) const;

    bool operator==(const Picture&) const = default;

private:
    qsizetype offsetOf(int plane) const;

    QSize m_size;
    QByteArray m_bytes;
};

struct Shot {
    Picture picture;
    /// By mediaNow().
    MediaTime time{};
};

/// A camera or a screen. It is made, used and let go on the thread of its Film.
class PictureSource {
public:
    virtual ~PictureSource() = default;

    /// Waits for the next picture, and gives nothing if about a tenth of a second passes without a new one.
    virtual Result<std::optional<Shot>> next() = 0;
};

using SourceFactory = std::function<Result<std::unique_ptr<PictureSource>>()>;

} // namespace sotto::voice
