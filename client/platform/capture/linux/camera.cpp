#include "client/platform/capture/feed.h"

#include <QDeadlineTimer>
#include <QDir>

#include <fcntl.h>
#include <linux/videodev2.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace sotto::platform {
namespace {

using Format = RawPicture::Format;

constexpr QSize WantedCameraSize(1280, 720);
constexpr unsigned CameraBuffers = 4;
/// One that gives nothing for this long has stopped.
constexpr auto CameraPatience = 5s;
/// JPEG comes first, since USB 2 carries 720 lines at full speed in no other.
constexpr std::array<std::pair<std::uint32_t, Format>, 4> CameraFormats{
    {{V4L2_PIX_FMT_MJPEG, Format::Jpeg},
     {V4L2_PIX_FMT_YUYV, Format::Yuy2},
     {V4L2_PIX_FMT_NV12, Format::Nv12},
     {V4L2_PIX_FMT_YUV420, Format::I420}}};

ErrorCode cameraFailure() {
    switch (errno) {
    case EBUSY:
    case ENOSPC: return ErrorCode::CameraBusy;
    case EACCES:
    case EPERM: return ErrorCode::CameraForbidden;
    case ENOENT:
    case ENODEV:
    case ENXIO: return ErrorCode::NoCamera;
    default: return ErrorCode::CameraUnfit;
    }
}

class V4l2Camera final : public Feed {
public:
    explicit V4l2Camera(const QByteArray& path)
        : m_device(::open(path.constData(), O_RDWR | O_NONBLOCK | O_CLOEXEC)) {}
    Q_DISABLE_COPY_MOVE(V4l2Camera)

    ~V4l2Camera() override {
        for (const MutableBytes buffer : m_buffers)
            ::munmap(buffer.data(), buffer.size());
        if (isOpen())
            ::close(m_device);
    }

    bool isOpen() const { return m_device >= 0; }

    /// Nothing for a device that gives no pictures, such as the second one that each webcam has.
    std::optional<QString> name() const {
        v4l2_capability facts{};
        if (!ask(VIDIOC_QUERYCAP, facts) || (facts.device_caps & V4L2_CAP_VIDEO_CAPTURE) == 0)
            return std::nullopt;
        return QString::fromUtf8(reinterpret_cast<const char*>(facts.card));
    }

    /// Leaves the reason for a failure in errno.
    bool start() {
        if (!isOpen() || !chooseFormat())
            return false;
        v4l2_streamparm pace{.type = V4L2_BUF_TYPE_VIDEO_CAPTURE};
        pace.parm.capture.timeperframe = {1, 30};
        ask(VIDIOC_S_PARM, pace);
        v4l2_requestbuffers request{CameraBuffers, V4L2_BUF_TYPE_VIDEO_CAPTURE, V4L2_MEMORY_MMAP};
        if (!ask(VIDIOC_REQBUFS, request))
            return false;
        for (unsigned index = 0; index < request.count; ++index) {
            v4l2_buffer buffer{.index = index, .type = request.type, .memory = request.memory};
            if (!ask(VIDIOC_QUERYBUF, buffer))
                return false;
            void* mapped = ::mmap(nullptr, buffer.length, PROT_READ, MAP_SHARED, m_device, buffer.m.offset);
            if (mapped == MAP_FAILED)
                return false;
            m_buffers.emplace_back(static_cast<std::uint8_t*>(mapped), buffer.length);
            if (!ask(VIDIOC_QBUF, buffer))
                return false;
        }
        m_patience.setRemainingTime(CameraPatience);
        return ask(VIDIOC_STREAMON, request.type);
    }

    Result<std::optional<RawPicture>> next() override {
        giveBack();
        pollfd waiting{m_device, POLLIN};
        ::poll(&waiting, 1, 100);
        // Only the newest counts.
        for (v4l2_buffer buffer{.type = V4L2_BUF_TYPE_VIDEO_CAPTURE, .memory = V4L2_MEMORY_MMAP};
             ask(VIDIOC_DQBUF, buffer);) {
            giveBack();
            m_held = buffer;
        }
        if ((errno != EAGAIN && errno != EINTR) || (!m_held && m_patience.hasExpired()))
            return ErrorCode::CameraLost;
        if (!m_held || (m_held->flags & V4L2_BUF_FLAG_ERROR) != 0)
            return std::optional<RawPicture>();
        m_patience.setRemainingTime(CameraPatience);
        const MutableBytes buffer = m_buffers.at(m_held->index);
        m_picture.bytes = {buffer.data(), std::min<qsizetype>(m_held->bytesused, std::ssize(buffer))};
        return std::optional(m_picture);
    }

private:
    template <typename Argument>
    bool ask(unsigned long request, Argument& argument) const {
        return ::ioctl(m_device, request, &argument) == 0;
    }

    void giveBack() {
        if (auto held = std::exchange(m_held, std::nullopt))
            ask(VIDIOC_QBUF, *held);
    }

    bool chooseFormat() {
        for (const auto& [code, format] : CameraFormats) {
            v4l2_format wish{.type = V4L2_BUF_TYPE_VIDEO_CAPTURE};
            v4l2_pix_format& picture = wish.fmt.pix;
            picture = {WantedCameraSize.width(), WantedCameraSize.height(), code};
            // The driver answers with the nearest that it has.
            if (!ask(VIDIOC_S_FMT, wish) && errno != EINVAL)
                return false;
            if (picture.pixelformat == code && picture.sizeimage > 0) {
                m_picture = {format, QSize(static_cast<int>(picture.width), static_cast<int>(picture.height)),
                             static_cast<int>(picture.bytesperline)};
                return true;
            }
        }
        errno = EINVAL;
        return false;
    }

    int m_device;
    std::vector<MutableBytes> m_buffers;
    std::optional<v4l2_buffer> m_held;
    RawPicture m_picture;
    QDeadlineTimer m_patience;
};

} // namespace

QList<Camera> cameras() {
    QList<Camera> found;
    for (const QFileInfo& device : QDir(u"/dev"_s).entryInfoList({u"video*"_s}, QDir::System, QDir::Name)) {
        const QByteArray path = QFile::encodeName(device.filePath());
        const V4l2Camera camera(path);
        // One that cannot be opened says why when it is turned on.
        if (const auto name = camera.isOpen() ? camera.name() : device.fileName())
            found.append({path, *name});
    }
    return found;
}

Result<std::unique_ptr<Feed>> openCamera(const QByteArray& id) {
    auto camera = std::make_unique<V4l2Camera>(id);
    if (!camera->start())
        return cameraFailure();
    return std::unique_ptr<Feed>(std::move(camera));
}

} // namespace sotto::platform
