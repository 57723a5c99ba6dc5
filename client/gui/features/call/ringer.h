#pragma once

#include <QBuffer>
#include <QTimer>

#include <memory>

class QAudioSink;

namespace sotto::gui {

/// Chimes until it is stopped, if there is a loudspeaker.
class Ringer {
public:
    Ringer();
    ~Ringer();

    /// `speaker` is a device's id, or empty for the default.
    void start(const QByteArray& speaker);
    void stop();

private:
    void chime();

    QByteArray m_speaker;
    QBuffer m_sound;
    std::unique_ptr<QAudioSink> m_sink;
    QTimer m_repeat;
};

} // namespace sotto::gui
