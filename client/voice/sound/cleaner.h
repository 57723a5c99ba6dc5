#pragma once

#include "client/voice/sound/samples.h"

#include <memory>

namespace webrtc {
class AudioProcessing;
} // namespace webrtc

namespace sotto::voice {

/// Takes the loudspeaker's echo and steady noise out of what the microphone hears, and evens its level:
/// WebRTC's AEC3, noise suppression and gain control. The two devices need not share a clock.
class Cleaner {
public:
    /// For this many blocks after it went in, a sound can still be made out in what comes out.
    static constexpr int RingingBlocks = 4;

    Cleaner();

    /// `played` is the last block that went to the loudspeaker before `captured` was taken.
    Block clean(const Block& captured, const Block& played);

private:
    using Stage = std::unique_ptr<webrtc::AudioProcessing, void (*)(webrtc::AudioProcessing*)>;

    Stage m_canceller;
    /// Apart, since it would take what is left of an echo or of noise for a soft voice, and raise it.
    Stage m_leveller;
    /// Of the blocks that are within the canceller.
    std::array<Loudness, 3> m_captured{};
    /// For how many more blocks the leveller is used.
    int m_voiceHold = 0;
};

} // namespace sotto::voice
