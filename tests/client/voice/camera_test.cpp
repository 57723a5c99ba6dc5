// Linux's cameras, against a driver that this program plays: an ordinary file whose ioctl() is answered here.

#include "client/platform/capture/feed.h"

#include <QTemporaryFile>
#include <QTest>

#include <linux/videodev2.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdarg>
#include <deque>

namespace sotto::test {

constexpr unsigned FrameBytes = 64 * 32 * 2;

struct Driver {
    std::uint32_t format = V4L2_PIX_FMT_YUYV;
    /// What every request fails with, if anything.
    int failure = 0;
    bool isStreaming = false;
    std::deque<unsigned> empty;
    std::deque<unsigned> filled;

    int answer(unsigned long request, void* argument) {
        auto* buffer = static_cast<v4l2_buffer*>(argument);
        if (failure != 0)
            return failure;
        if (request == VIDIOC_S_FMT) {
            static_cast<v4l2_format*>(argument)->fmt.pix = {64, 32, format, V4L2_FIELD_NONE, 128, FrameBytes};
        } else if (request == VIDIOC_QUERYBUF) {
            buffer->length = FrameBytes;
            buffer->m.offset = buffer->index * FrameBytes;
        } else if (request == VIDIOC_QBUF) {
            empty.push_back(buffer->index);
        } else if (request == VIDIOC_DQBUF) {
            if (!isStreaming || filled.empty())
                return isStreaming ? EAGAIN : EINVAL;
            buffer->index = filled.front();
            buffer->bytesused = FrameBytes;
            filled.pop_front();
        }
        isStreaming = isStreaming || request == VIDIOC_STREAMON;
        return 0;
    }

    void shoot() {
        filled.push_back(empty.at(0));
        empty.pop_front();
    }
};

Driver& driver() {
    static Driver instance;
    return instance;
}

class CameraTest : public QObject {
    Q_OBJECT

    QTemporaryFile m_device;

    Result<std::unique_ptr<platform::Feed>> open() const {
        return platform::openCamera(m_device.fileName().toUtf8());
    }

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(m_device.open());
        for (const char content : {'a', 'b', 'c', 'd'})
            m_device.write(QByteArray(FrameBytes, content));
        QVERIFY(m_device.flush());
    }

    void init() { driver() = {}; }

    void itGivesTheNewestPictureAndKeepsNoBuffers() {
        const auto camera = *open();
        QVERIFY(!*camera->next());
        for (const char newest : {'b', 'd', 'b'}) {
            driver().shoot();
            driver().shoot();
            const platform::RawPicture picture = (*camera->next()).value();
            QCOMPARE(picture.bytes, QByteArray(FrameBytes, newest));
            QCOMPARE(picture.size, QSize(64, 32));
            QCOMPARE(picture.format, platform::RawPicture::Format::Yuy2);
            QCOMPARE(driver().empty.size(), 3U);
        }
    }

    void eachFailureHasItsOwnCause() {
        QVERIFY(platform::openCamera(m_device.fileName().toUtf8() + "-gone").is(ErrorCode::NoCamera));
        driver() = {.failure = EBUSY};
        QVERIFY(open().is(ErrorCode::CameraBusy));
        driver() = {.failure = EACCES};
        QVERIFY(open().is(ErrorCode::CameraForbidden));
        driver() = {.format = V4L2_PIX_FMT_GREY};
        QVERIFY(open().is(ErrorCode::CameraUnfit));
        driver() = {};
        const auto camera = *open();
        driver().failure = ENODEV;
        QVERIFY(camera->next().is(ErrorCode::CameraLost));
    }
};

} // namespace sotto::test

extern "C" int ioctl(int descriptor, unsigned long request, ...) noexcept { // NOLINT(*-parameter-name)
    std::va_list arguments;
    va_start(arguments, request);
    void* argument = va_arg(arguments, void*);
    va_end(arguments);
    if (_IOC_TYPE(request) != 'V')
        return static_cast<int>(::syscall(SYS_ioctl, descriptor, request, argument));
    errno = sotto::test::driver().answer(request, argument);
    return errno == 0 ? 0 : -1;
}

QTEST_GUILESS_MAIN(sotto::test::CameraTest)
#include "camera_test.moc"
