#pragma once

#include "client/gui/media/decoder.h"

#include <QElapsedTimer>
#include <QTimer>

#include <deque>

class QAudioSink;

namespace sotto::gui {

/// Plays one file from memory, from the moment that it is made until its end. Without a loudspeaker it is
/// silent.
class Playback : public QObject {
    Q_OBJECT

public:
    Playback(Decoder::Kind kind, const QByteArray& file, QSize bounds, WallTime from = {},
             QByteArray speaker = {});
    ~Playback() override;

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
    void feedSpeaker();

    Decoder m_decoder;
    WallTime m_from;
    QByteArray m_speaker;
    QTimer m_ticks;
    QElapsedTimer m_clock;
    WallTime m_decodedUpTo{};
    WallTime m_announced{};
    std::deque<Decoder::Piece> m_pictures;
    QImage m_frame;
    QByteArray m_sound;
    std::unique_ptr<QAudioSink> m_sink;
    QIODevice* m_output = nullptr;
};

} // namespace sotto::gui
