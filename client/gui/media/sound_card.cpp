#include "client/gui/media/sound_card.h"

#include "client/gui/media/microphone_access.h"

#include <QAudioSink>
#include <QAudioSource>
#include <QMediaDevices>

namespace sotto::gui {
namespace {

using DeviceState = SoundControls::DeviceState;

constexpr qsizetype BlockBytes = sizeof(voice::Block);
/// Not every version of Qt signals a change of devices, so it looks.
constexpr auto DeviceLookInterval = 500ms;
constexpr auto MicrophonePatience = 3s;
/// A ring buffer adds no delay, and drops what does not fit. The older kind fills up before it delivers.
constexpr auto MicrophoneBuffer = HasRingBuffers ? 200ms : 20ms;
constexpr auto SpeakerBuffer = 60ms;
/// What the loudspeaker cannot take beyond this is dropped, or two clocks that drift would add up to a delay.
constexpr qsizetype MostUnplayedBytes = 8 * BlockBytes;

} // namespace

QAudioFormat callFormat() {
    QAudioFormat format;
    format.setSampleRate(voice::SampleRate);
    format.setChannelCount(1);
    format.setSampleFormat(QAudioFormat::Int16);
    return format;
}

QAudioDevice findDevice(QAudioDevice::Mode mode, const QByteArray& id) {
    const bool input = mode == QAudioDevice::Input;
    for (const QAudioDevice& device : input ? QMediaDevices::audioInputs() : QMediaDevices::audioOutputs()) {
        if (device.id() == id)
            return device;
    }
    return input ? QMediaDevices::defaultAudioInput() : QMediaDevices::defaultAudioOutput();
}

void SoundControls::choose(QAudioDevice::Mode mode, const QByteArray& id) {
    const QMutexLocker lock(&m_mutex);
    m_chosen[mode] = id;
}

QByteArray SoundControls::chosen(QAudioDevice::Mode mode) const {
    const QMutexLocker lock(&m_mutex);
    return m_chosen.value(mode);
}

template <typename Stream>
bool SoundCard::Port<Stream>::follow(const QAudioDevice& wanted, std::chrono::milliseconds buffer) {
    if (io && stream->state() != QAudio::StoppedState && wanted.id() == device.id())
        return false;
    close();
    device = wanted;
    if (!device.isNull() && !(device.mode() == QAudioDevice::Input && isRefused(device))) {
        stream = std::make_unique<Stream>(device, callFormat());
        stream->setBufferSize(buffer / voice::BlockTime * BlockBytes);
        io = stream->start();
    }
    return true;
}

template <typename Stream>
void SoundCard::Port<Stream>::close() {
    io = nullptr;
    discard(stream);
    queue.clear();
}

SoundCard::SoundCard(std::shared_ptr<SoundControls> controls) : m_controls(std::move(controls)) {}

SoundCard::~SoundCard() {
    m_input.close();
    m_output.close();
}

void SoundCard::followDevices() {
    m_nextLook.setRemainingTime(DeviceLookInterval);
    const auto wanted = [this](QAudioDevice::Mode mode) {
        return findDevice(mode, m_controls->chosen(mode));
    };
    if (m_input.io && m_silentLimit.hasExpired()) {
        m_input.close();
        m_controls->microphone = DeviceState::Missing;
    }
    if (m_input.follow(wanted(QAudioDevice::Input), MicrophoneBuffer)) {
        m_silentLimit.setRemainingTime(MicrophonePatience);
        if (!m_clock)
            m_clock.emplace();
    }
    if (!m_input.io)
        m_controls->microphone = DeviceState::Missing;
    m_output.follow(wanted(QAudioDevice::Output), SpeakerBuffer);
    m_controls->speaker = m_output.io ? DeviceState::Open : DeviceState::Missing;
}

void SoundCard::readMicrophone() {
    if (!m_input.io || m_input.stream->state() == QAudio::StoppedState)
        return;
    std::array<char, 10 * BlockBytes> bytes; // NOLINT(*-member-init): only what is filled is read
    const qint64 size = m_input.io->read(bytes.data(), bytes.size());
    if (size <= 0)
        return;
    m_input.queue.append(bytes.data(), size);
    m_silentLimit.setRemainingTime(MicrophonePatience);
    m_controls->microphone = DeviceState::Open;
    m_clock.reset();
}

std::optional<voice::Capture> SoundCard::capture() {
    if (m_input.queue.size() < BlockBytes)
        readMicrophone();
    if (m_nextLook.hasExpired())
        followDevices();
    writeSpeaker();

    voice::Capture captured{.muted = true};
    if (m_input.queue.size() >= BlockBytes) {
        std::memcpy(captured.samples.data(), m_input.queue.constData(), BlockBytes);
        m_input.queue.remove(0, BlockBytes);
        captured.muted = m_controls->muted;
    } else if (!m_clock || !m_clock->takeDue()) {
        return std::nullopt;
    }
    m_controls->loudness = voice::loudnessOf(captured.samples);
    return captured;
}

void SoundCard::play(const voice::Block& block) {
    if (m_output.queue.size() >= MostUnplayedBytes)
        m_output.queue.clear();
    m_output.queue.append(reinterpret_cast<const char*>(block.data()), BlockBytes);
    writeSpeaker();
}

void SoundCard::writeSpeaker() {
    if (!m_output.io || m_output.queue.isEmpty() || m_output.stream->state() == QAudio::StoppedState)
        return;
    const qsizetype room = m_output.stream->bytesFree() / 2 * 2;
    if (room > 0) {
        const qint64 written =
            m_output.io->write(m_output.queue.constData(), std::min(room, m_output.queue.size()));
        m_output.queue.remove(0, std::max(written, qint64{0}));
    }
}

} // namespace sotto::gui
