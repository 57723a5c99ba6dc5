#pragma once

#include "client/voice/sound/audio_device.h"

#include <QAudioDevice>
#include <QDeadlineTimer>
#include <QMutex>
#include <QThread>

#include <atomic>

class QAudioSink;
class QAudioSource;
class QIODevice;

namespace sotto::gui {

/// Qt 6.9 rewrote its sound streams: a thread of their own feeds them through a ring buffer.
constexpr bool HasRingBuffers = QT_VERSION >= QT_VERSION_CHECK(6, 9, 0);

/// The format of a call's blocks.
QAudioFormat callFormat();
/// The device with this id, or else the system's default, which is null if there is none.
QAudioDevice findDevice(QAudioDevice::Mode mode, const QByteArray& id);

/// Stops a QAudioSink or a QAudioSource at once, and leaves its deletion to the event loop. The destructor of
/// Qt's sink processes events, and aborts if one of them would feed a sink that was not stopped.
template <typename Stream>
void discard(std::unique_ptr<Stream>& stream) {
    if (!stream)
        return;
    // Newer Qt returns from start() before PulseAudio has made the stream, and one stopped by then stays
    // open.
    const QDeadlineTimer patience(HasRingBuffers ? 200ms : 0ms);
    while (stream->state() != QAudio::StoppedState && stream->processedUSecs() == 0 && !patience.hasExpired())
        QThread::msleep(2);
    // Unlike stop(), this does not wait for a dead device to play what it holds.
    stream->reset();
    // After an underrun, older Qt leaves PulseAudio a callback into the sink. It comes within a round trip.
    if (!HasRingBuffers && std::is_same_v<Stream, QAudioSink>)
        QThread::msleep(50);
    stream.release()->deleteLater();
}

/// What the window and the media thread share. Muting goes through here, so that it never waits for the disk.
class SoundControls {
public:
    enum class DeviceState : std::uint8_t { Unknown, Open, Missing };

    std::atomic<bool> muted = false;
    std::atomic<voice::Loudness> loudness = 0;
    std::atomic<DeviceState> microphone = DeviceState::Unknown;
    std::atomic<DeviceState> speaker = DeviceState::Unknown;

    /// An empty id stands for the system's default.
    void choose(QAudioDevice::Mode mode, const QByteArray& id);
    QByteArray chosen(QAudioDevice::Mode mode) const;

private:
    mutable QMutex m_mutex;
    QHash<QAudioDevice::Mode, QByteArray> m_chosen;
};

/// The real microphone and loudspeaker. It follows the user's choice, falls back to the default when that
/// device is unplugged and returns to it when it is back, and keeps the call going while there is none.
class SoundCard final : public voice::AudioDevice {
public:
    explicit SoundCard(std::shared_ptr<SoundControls> controls);
    ~SoundCard() override;

    std::optional<voice::Capture> capture() override;
    void play(const voice::Block& block) override;

private:
    template <typename Stream>
    struct Port {
        QAudioDevice device;
        std::unique_ptr<Stream> stream;
        /// Null unless the stream runs.
        QIODevice* io = nullptr;
        QByteArray queue;

        /// Opens `wanted`, unless that is running already. True if it tried.
        bool follow(const QAudioDevice& wanted, std::chrono::milliseconds buffer);
        void close();
    };

    void followDevices();
    void readMicrophone();
    void writeSpeaker();

    std::shared_ptr<SoundControls> m_controls;
    Port<QAudioSource> m_input;
    Port<QAudioSink> m_output;
    QDeadlineTimer m_nextLook;
    /// When a microphone that delivers nothing counts as gone.
    QDeadlineTimer m_silentLimit;
    /// Sets the pace while no microphone does.
    std::optional<voice::BlockClock> m_clock{std::in_place};
};

} // namespace sotto::gui
