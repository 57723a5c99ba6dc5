#pragma once

#include "common/base/bytes.h"
#include "common/base/result.h"

#include <QList>
#include <QSize>

#include <memory>
#include <optional>

namespace sotto::platform {

/// A picture as the system gives it.
struct RawPicture {
    /// The first two name the bytes of a pixel in their order.
    enum class Format : std::uint8_t { Bgrx, Rgbx, Yuy2, Nv12, I420, Jpeg };

    Format format = Format::Bgrx;
    QSize size;
    /// Of the first plane, in bytes.
    int stride = 0;
    /// Valid until the next picture is asked for. A broken device may give too few.
    ByteView bytes;
};

/// An open camera or screen. It is opened, used and destroyed on one thread, which it may block.
class Feed {
public:
    virtual ~Feed() = default;

    /// Waits for the next picture, and gives nothing if about a tenth of a second passes without a new one.
    virtual Result<std::optional<RawPicture>> next() = 0;
};

struct Camera {
    QByteArray id;
    QString name;
};

/// Listing them switches none on.
QList<Camera> cameras();
/// As near to 720 lines and 30 frames a second as it goes. It and its feed fail with the codes of a camera.
Result<std::unique_ptr<Feed>> openCamera(const QByteArray& id);

struct Shareable {
    enum class Kind : std::uint8_t {
        Screen,
        Window,
        /// The desktop asks the user itself.
        Unchosen,
    };

    Kind kind = Kind::Screen;
    quint64 id = 0;
    QString title;
};

/// How often a screen is looked at.
inline constexpr auto ScreenInterval = 66ms;

/// Screens, and then windows. Or one alone that is Unchosen.
QList<Shareable> shareables();
/// A window's pictures never hold what lies over it. It and its feed fail with SharingUnavailable,
/// SharingEnded, or Cancelled if the user said no.
Result<std::unique_ptr<Feed>> startSharing(const Shareable& what);

} // namespace sotto::platform
