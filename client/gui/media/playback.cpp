#include "client/gui/media/playback.h"

#include "common/base/literals.h"

namespace sotto::gui {
namespace {

constexpr auto PlaybackTick = 15ms;
/// Sound and pictures lie this far apart in a file, at most.
constexpr auto DecodedAhead = 1s;
constexpr std::size_t MostFramesAhead = 32;
constexpr auto PlaybackBuffer = 120ms;
constexpr auto ProgressInterval = 100ms;

constexpr qsizetype MostUnplayedSound = qsizetype{4} * decoders::SoundRate * decoders::SoundChannels * 2;

} // namespace

Playback::Playback(Decoder::Kind kind, const QByteArray& file, QSize bounds, WallTime from,
                   QByteArray speaker)
    : m_decoder(kind, file, bounds, from), m_from(from), m_speaker(std::move(speaker)) {
    m_ticks.setTimerType(Qt::PreciseTimer);
    m_ticks.callOnTimeout(this, &Playback::tick);
    m_ticks.start(PlaybackTick);
}

void Playback::tick() {
    while (auto piece = m_decoder.take()) {
        if (!m_clock.isValid())
            m_clock.start();
        m_decodedUpTo = std::max(m_decodedUpTo, piece->time);
        play(piece->sound);
        if (!piece->picture.isNull())
            m_pictures.push_back(std::move(*piece));
    }
    if (m_decodedUpTo < position() + DecodedAhead && m_pictures.size() < MostFramesAhead &&
        unplayed() < MostUnplayedSound)
        m_decoder.want(8);

    bool hasNewFrame = false;
    for (; !m_pictures.empty() && m_pictures.front().time <= position(); m_pictures.pop_front()) {
        m_frame = m_pictures.front().picture;
        hasNewFrame = true;
    }
    if (m_decoder.isOver() && m_pictures.empty() && unplayed() == 0 &&
        (!m_clock.isValid() || position() > m_decodedUpTo + 2 * PlaybackBuffer)) {
        m_ticks.stop();
        Q_EMIT ended(m_clock.isValid());
    } else if (hasNewFrame || (m_frame.isNull() && position() >= m_announced + ProgressInterval)) {
        m_announced = position();
        Q_EMIT advanced();
    }
}

void Playback::play(const QByteArray& sound) {
    if (sound.isEmpty())
        return;
    if (!m_output)
        m_output = hardware::SoundSystem().open(hardware::SoundWay::Output, m_speaker,
                                                decoders::SoundChannels, PlaybackBuffer);
    if (*m_output && !(*m_output)->isBroken())
        (*m_output)->write(sound);
}

qsizetype Playback::unplayed() const {
    return m_output && *m_output && !(*m_output)->isBroken() ? (*m_output)->queued() : 0;
}

} // namespace sotto::gui
