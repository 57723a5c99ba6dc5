#pragma once

#include "client/voice/video/desk.h"

#include <QFile>
#include <QSaveFile>

#include <atomic>

namespace sotto::voice {

/// Reads the pictures of a YUV4MPEG2 file of 8 bits, in any of its layouts of colour.
class Y4mReader {
public:
    /// This and read() fail with FileUnreadable, or with Malformed; detail is then the reason.
    static Result<std::unique_ptr<Y4mReader>> open(const QString& path);
    static Result<std::unique_ptr<Y4mReader>> open(std::unique_ptr<QIODevice> file);

    MediaTime frameTime() const { return m_frameTime; }
    /// After the last picture comes the first again. One that is cut off does not count.
    Result<Picture> read();

private:
    explicit Y4mReader(std::unique_ptr<QIODevice> file) : m_file(std::move(file)) {}

    Result<> readHeader();
    std::optional<Picture> readFrame();

    std::unique_ptr<QIODevice> m_file;
    qint64 m_start = 0;
    QSize m_size;
    /// Empty if it is grey.
    QSize m_colourSize;
    bool m_hasFullRange = false;
    MediaTime m_frameTime = 40ms;
};

/// A file as a camera, in real time.
class FileCamera final : public PictureSource {
public:
    /// It repeats the first picture until `isRolling`, if there is one, is set.
    explicit FileCamera(std::shared_ptr<Y4mReader> file,
                        std::shared_ptr<const std::atomic<bool>> isRolling = {})
        : m_file(std::move(file)), m_isRolling(std::move(isRolling)) {}

    Result<std::optional<Shot>> next() override;

private:
    std::shared_ptr<Y4mReader> m_file;
    std::shared_ptr<const std::atomic<bool>> m_isRolling;
    Picture m_picture;
    std::optional<MediaTime> m_due;
};

/// Writes one track at 30 frames a second and in the first full size, whatever arrives. The file exists only
/// after commit().
class Y4mWriter {
public:
    explicit Y4mWriter(const QString& path) : m_file(path) {}

    /// `elapsed` is the time since the recording began, which a sender's own times cannot outrun.
    void write(const Showing& showing, MediaTime elapsed);
    /// Fails with FileUnwritable.
    Result<> commit();

private:
    QSaveFile m_file;
    Picture m_last;
    std::chrono::milliseconds m_lastTime{};
    MediaTime m_length{};
    qint64 m_frames = 0;
};

} // namespace sotto::voice
