#include "client/gui/media/playback.h"

#include "client/gui/media/sound_card.h"

#include <QAudioSink>

namespace sotto::gui {
namespace {

constexpr auto PlaybackTick = 15ms;
/// Sound and pictures lie this far apart in a file, at most.
constexpr auto DecodedAhead = 1s;
constexpr std::size_t MostFramesAhead = 32;
constexpr auto PlaybackBuffer = 120ms;
constexpr auto ProgressInterval = 100ms;

QAudioFormat playbackFormat() {
    QAudioFormat format;
    format.setSampleFormat(QAudioFormat::Int16);
    format.setSampleRate(decoders::SoundRate);
    format.setChannelCount(decoders::SoundChannels);
    return format;
}

qsizetype bytesOfSound(std::chrono::microseconds time) {
    return playbackFormat().bytesForDuration(time.count());
}

} // namespace

Playback::Playback(Decoder::Kind kind, const QByteArray& file, QSize bounds, WallTime from,
                   QByteArray speaker)
    : m_decoder(kind, file, bounds, from), m_from(from), m_speaker(std::move(speaker)) {
    m_ticks.setTimerType(Qt::PreciseTimer);
    m_ticks.callOnTimeout(this, &Playback::tick);
    m_ticks.start(PlaybackTick);
}

Playback::~Playback() {
    discard(m_sink);
}

void Playback::tick() {
    while (auto piece = m_decoder.take()) {
        if (!m_clock.isValid())
            m_clock.start();
        m_decodedUpTo = std::max(m_decodedUpTo, piece->time);
        m_sound += piece->sound;
        if (!piece->picture.isNull())
            m_pictures.push_back(std::move(*piece));
    }
    if (m_decodedUpTo < position() + DecodedAhead && m_pictures.size() < MostFramesAhead &&
        m_sound.size() < bytesOfSound(4 * DecodedAhead))
        m_decoder.want(8);
    feedSpeaker();

    bool hasNewFrame = false;
    for (; !m_pictures.empty() && m_pictures.front().time <= position(); m_pictures.pop_front()) {
        m_frame = m_pictures.front().picture;
        hasNewFrame = true;
    }
    if (m_decoder.isOver() && m_pictures.empty() && m_sound.isEmpty() &&
        (!m_clock.isValid() || position() > m_decodedUpTo + 2 * PlaybackBuffer)) {
        m_ticks.stop();
        Q_EMIT ended(m_clock.isValid());
    } else if (hasNewFrame || (m_frame.isNull() && position() >= m_announced + ProgressInterval)) {
        m_announced = position();
        Q_EMIT advanced();
    }
}

void Playback::feedSpeaker() {
    if (!m_sink && !m_sound.isEmpty()) {
        const QAudioDevice device = findDevice(QAudioDevice::Output, m_speaker);
        if (!device.isNull()) {
            m_sink = std::make_unique<QAudioSink>(device, playbackFormat());
            m_sink->setBufferSize(bytesOfSound(PlaybackBuffer));
            m_output = m_sink->start();
        }
    }
    if (m_output == nullptr || m_sink->state() == QAudio::StoppedState)
        m_sound.clear();
    else if (const qsizetype size = std::min(m_sound.size(), m_sink->bytesFree() / 4 * 4); size > 0)
        m_sound.remove(0, std::max<qint64>(m_output->write(m_sound.constData(), size), 0));
}

} // namespace sotto::gui
