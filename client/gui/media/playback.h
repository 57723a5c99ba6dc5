#pragma once

#include "client/gui/media/decoder.h"
#include "client/hardware/sound_system.h"

#include <QElapsedTimer>
#include <QTimer>

#include <deque>

namespace sotto::gui {

/// Plays one file from memory, from the moment that it is made until its end. Without a loudspeaker it is
/// silent.
class Playback : public QObject {
    Q_OBJECT

public:
    Playback(Decoder::Kind kind, const QByteArray& file, QSize bounds, WallTime from = {},
             QByteArray speaker = {});

    /// Null until there is one.
    const QImage& frame() const { return m_frame; }
    WallTime position() const { return m_from + WallTime(m_clock.isValid() ? m_clock.elapsed() : 0); }
    WallTime length() const { return m_decoder.length(); }

Q_SIGNALS:
    /// With each frame, and a few times a second without one.
    void advanced();
    /// `hasPlayed` is false if nothing could be decoded.
    void ended(bool hasPlayed);

private:
    void tick();
    void play(const QByteArray& sound);
    qsizetype unplayed() const;

    Decoder m_decoder;
    WallTime m_from;
    QByteArray m_speaker;
    QTimer m_ticks;
    QElapsedTimer m_clock;
    WallTime m_decodedUpTo{};
    WallTime m_announced{};
    std::deque<Decoder::Piece> m_pictures;
    QImage m_frame;
    /// Set with the first sound, to null if there is no loudspeaker.
    std::optional<std::unique_ptr<hardware::SoundStream>> m_output;
};

} // namespace sotto::gui
