#pragma once

#include "client/hardware/slack.h"
#include "client/hardware/sound_system.h"
#include "client/voice/sound/audio_device.h"

#include <QDeadlineTimer>
#include <QHash>

namespace sotto::hardware {

/// What the window and the media thread share. Muting goes through here, so that it never waits for the disk.
class SoundControls {
public:
    enum class DeviceState : std::uint8_t { Unknown, Open, Missing };

    std::atomic<bool> muted = false;
    std::atomic<voice::Loudness> loudness = 0;
    std::atomic<DeviceState> microphone = DeviceState::Unknown;
    std::atomic<DeviceState> speaker = DeviceState::Unknown;

    /// An empty id stands for the system's default.
    void choose(SoundWay way, const QByteArray& id);
    QByteArray chosen(SoundWay way) const;

private:
    mutable QMutex m_mutex;
    QHash<SoundWay, QByteArray> m_chosen;
};

/// The real microphone and loudspeaker. It follows the user's choice, falls back to the default when that
/// device is unplugged and returns to it when it is back, and keeps the call going while there is none.
class SoundCard final : public voice::AudioDevice {
public:
    explicit SoundCard(std::shared_ptr<SoundControls> controls);

    std::optional<voice::Capture> capture() override;
    void play(const voice::Block& block) override;

private:
    /// Opens the device that is wanted, unless that is running already. True if it tried.
    bool follow(SoundWay way, std::unique_ptr<SoundStream>& stream);
    void followDevices();

    std::shared_ptr<SoundControls> m_controls;
    SoundSystem m_system;
    std::unique_ptr<SoundStream> m_input;
    std::unique_ptr<SoundStream> m_output;
    Slack m_slack;
    QDeadlineTimer m_nextLook;
    /// When a microphone that delivers nothing counts as gone.
    QDeadlineTimer m_silentLimit;
    /// Sets the pace while no microphone does.
    std::optional<voice::BlockClock> m_clock{std::in_place};
};

} // namespace sotto::hardware
