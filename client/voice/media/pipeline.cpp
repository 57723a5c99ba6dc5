#include "client/voice/media/pipeline.h"

namespace sotto::voice {

Pipeline::Output Pipeline::exchange(const Capture& capture) {
    // The cleaner runs while muted too, so that it knows the room when the user speaks again. What it
    // heard meanwhile must have left it before the muting ends.
    const Block cleaned = m_cleaner.clean(capture.samples, m_played);
    m_muteHold = capture.muted ? 1 + Cleaner::RingingBlocks : std::max(m_muteHold - 1, 0);
    const bool muted = m_muteHold > 0;
    if (muted)
        m_speechHold = 0;
    else
        m_speechHold = loudnessOf(cleaned) >= SpeechLoudness ? SpeakingHold : std::max(m_speechHold - 1, 0);
    m_played = mixer.play();
    return {m_played, transmitter.push(cleaned, muted)};
}

} // namespace sotto::voice
