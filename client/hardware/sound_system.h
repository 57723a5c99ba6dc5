#pragma once

#include "common/base/bytes.h"

#include <QList>
#include <QMutex>

#include <atomic>
#include <chrono>
#include <memory>

struct cubeb;
struct cubeb_stream;

namespace sotto::hardware {

enum class SoundWay : std::uint8_t { Input, Output };

struct SoundDevice {
    QByteArray id;
    QString name;
};

/// One running microphone or loudspeaker, at 48 kHz and 16 bits. A thread of the sound system fills or
/// empties its queue.
class SoundStream {
public:
    Q_DISABLE_COPY_MOVE(SoundStream)
    ~SoundStream();

    const QByteArray& device() const { return m_device; }
    /// Its device or the sound server has gone.
    bool isBroken() const { return m_isBroken; }
    /// In bytes.
    qsizetype queued() const;
    /// Fills `bytes` with what the microphone has heard, or gives false if that is not enough yet.
    bool read(MutableBytes bytes);
    /// The loudspeaker plays silence whenever this has run out.
    void write(ByteView bytes);
    void dropQueued();

private:
    friend class SoundSystem;

    SoundStream(std::shared_ptr<cubeb> connection, QByteArray device, int channels);
    void exchange(const void* heard, void* toPlay, qsizetype frames);

    std::shared_ptr<cubeb> m_connection;
    cubeb_stream* m_stream = nullptr;
    QByteArray m_device;
    qsizetype m_frameSize;
    std::atomic<bool> m_isBroken = false;
    mutable QMutex m_mutex;
    QByteArray m_queue;
};

/// The computer's sound devices. It connects when it is first used, and anew after the sound server has
/// restarted. It belongs to one thread.
class SoundSystem {
public:
    /// The system's default comes first.
    QList<SoundDevice> devices(SoundWay way);
    /// `wanted` if that is there, or else the default's id, which is empty if there is none.
    QByteArray find(SoundWay way, const QByteArray& wanted);
    /// Null if it cannot be opened. `buffer` is how much the system holds beyond the stream's own queue.
    std::unique_ptr<SoundStream> open(SoundWay way, const QByteArray& id, int channels,
                                      std::chrono::milliseconds buffer);

private:
    std::shared_ptr<cubeb> m_connection;
};

} // namespace sotto::hardware
