#include "client/hardware/sound_card.h"

namespace sotto::hardware {
namespace {

using DeviceState = SoundControls::DeviceState;

constexpr qsizetype BlockBytes = sizeof(voice::Block);
constexpr auto DeviceLookInterval = 500ms;
constexpr auto MicrophonePatience = 3s;
constexpr auto CallBuffer = 16ms;
/// What the loudspeaker cannot take beyond this is dropped at once.
constexpr qsizetype MostUnplayedBytes = 20 * BlockBytes;

} // namespace

void SoundControls::choose(SoundWay way, const QByteArray& id) {
    const QMutexLocker lock(&m_mutex);
    m_chosen[way] = id;
}

QByteArray SoundControls::chosen(SoundWay way) const {
    const QMutexLocker lock(&m_mutex);
    return m_chosen.value(way);
}

SoundCard::SoundCard(std::shared_ptr<SoundControls> controls) : m_controls(std::move(controls)) {}

bool SoundCard::follow(SoundWay way, std::unique_ptr<SoundStream>& stream) {
    const QByteArray wanted = m_system.find(way, m_controls->chosen(way));
    if (stream && !stream->isBroken() && stream->device() == wanted)
        return false;
    stream.reset();
    if (!wanted.isEmpty())
        stream = m_system.open(way, wanted, 1, CallBuffer);
    return true;
}

void SoundCard::followDevices() {
    m_nextLook.setRemainingTime(DeviceLookInterval);
    if (m_input && m_silentLimit.hasExpired()) {
        m_input.reset();
        m_controls->microphone = DeviceState::Missing;
    }
    if (follow(SoundWay::Input, m_input)) {
        m_silentLimit.setRemainingTime(MicrophonePatience);
        if (!m_clock)
            m_clock.emplace();
    }
    if (!m_input)
        m_controls->microphone = DeviceState::Missing;
    if (follow(SoundWay::Output, m_output))
        m_slack = {};
    m_controls->speaker = m_output ? DeviceState::Open : DeviceState::Missing;
}

std::optional<voice::Capture> SoundCard::capture() {
    if (m_nextLook.hasExpired())
        followDevices();

    voice::Capture captured{.muted = true};
    if (m_input && m_input->read({reinterpret_cast<std::uint8_t*>(captured.samples.data()), BlockBytes})) {
        captured.muted = m_controls->muted;
        m_silentLimit.setRemainingTime(MicrophonePatience);
        m_controls->microphone = DeviceState::Open;
        m_clock.reset();
    } else if (!m_clock || !m_clock->takeDue()) {
        return std::nullopt;
    }
    m_controls->loudness = voice::loudnessOf(captured.samples);
    return captured;
}

void SoundCard::play(const voice::Block& block) {
    if (!m_output)
        return;
    if (m_output->queued() >= MostUnplayedBytes)
        m_output->dropQueued();
    const auto bytes =
        std::as_bytes(m_slack.trim(block, m_output->queued() / qsizetype{sizeof(voice::Sample)}));
    m_output->write({bytes.data(), std::ssize(bytes)});
}

} // namespace sotto::hardware
