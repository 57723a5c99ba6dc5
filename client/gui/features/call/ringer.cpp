#include "client/gui/features/call/ringer.h"

#include "client/voice/sound/samples.h"

#include <cmath>
#include <numbers>

namespace sotto::gui {
namespace {

constexpr auto ChimeInterval = 2500ms;
constexpr auto ChimeBuffer = 120ms;

/// A rising triad of struck notes.
QByteArray chimeSound() {
    constexpr std::array Pitches{659.26F, 830.61F, 987.77F};
    constexpr float NoteGap = 0.16F;
    std::vector<voice::Sample> samples(voice::SampleRate * 3 / 2);
    for (std::size_t index = 0; index < samples.size(); ++index) {
        float time = static_cast<float>(index) / voice::SampleRate;
        float value = 0;
        for (const float pitch : Pitches) {
            if (time > 0) {
                const float envelope = std::min(time * 200, 1.F) * std::exp(-6 * time);
                value += envelope * std::sin(2 * std::numbers::pi_v<float> * pitch * time);
            }
            time -= NoteGap;
        }
        samples[index] = voice::toSample(value * 7000);
    }
    return {reinterpret_cast<const char*>(samples.data()), std::ssize(std::as_bytes(std::span(samples)))};
}

} // namespace

Ringer::Ringer() {
    QObject::connect(&m_repeat, &QTimer::timeout, &m_repeat, [this] { chime(); });
}

void Ringer::start(const QByteArray& speaker) {
    m_speaker = speaker;
    if (m_repeat.isActive())
        return;
    m_repeat.start(ChimeInterval);
    chime();
}

void Ringer::stop() {
    m_repeat.stop();
    m_output.reset();
}

void Ringer::chime() {
    static const QByteArray sound = chimeSound();
    if (!m_output || m_output->isBroken())
        m_output = hardware::SoundSystem().open(hardware::SoundWay::Output, m_speaker, 1, ChimeBuffer);
    if (m_output)
        m_output->write(sound);
}

} // namespace sotto::gui
