#pragma once

#include "client/hardware/sound_system.h"

#include <QTimer>

#include <memory>

namespace sotto::gui {

/// Chimes until it is stopped, if there is a loudspeaker.
class Ringer {
public:
    Ringer();

    /// `speaker` is a device's id, or empty for the default.
    void start(const QByteArray& speaker);
    void stop();

private:
    void chime();

    QByteArray m_speaker;
    std::unique_ptr<hardware::SoundStream> m_output;
    QTimer m_repeat;
};

} // namespace sotto::gui
