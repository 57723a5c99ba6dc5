#pragma once

#include "client/voice/media/mixer.h"
#include "client/voice/media/transmitter.h"
#include "client/voice/sound/audio_device.h"
#include "client/voice/sound/cleaner.h"

namespace sotto::voice {

/// All that a call does to sound, in both directions. It does no I/O and reads no clock.
class Pipeline {
public:
    struct Output {
        Block playback{};
        std::optional<QByteArray> frame;
    };

    /// `crypto` outlives the pipeline.
    explicit Pipeline(const crypto::Provider& crypto) : transmitter(crypto), mixer(crypto) {}

    /// One block of time.
    Output exchange(const Capture& capture);
    /// The others can hear this device's user speak.
    bool isSpeaking() const { return m_speechHold > 0; }

    Transmitter transmitter;
    Mixer mixer;

private:
    Cleaner m_cleaner;
    Block m_played{};
    int m_muteHold = 0;
    int m_speechHold = 0;
};

} // namespace sotto::voice
