#pragma once

#include "client/voice/sound/samples.h"

#include <memory>

struct SpeexEchoState_;
struct SpeexPreprocessState_;

namespace sotto::voice {

/// Takes the loudspeaker's echo and steady noise out of what the microphone hears. It delays by one block.
class Cleaner {
public:
    /// The longest way from playing a sample to capturing it: both of the sound card's buffers, and the room.
    static constexpr auto LongestEcho = 300ms;
    /// For this many blocks after it went in, a sound can still be made out in what comes out.
    static constexpr int RingingBlocks = 3;

    Cleaner();

    /// `played` is the last block that went to the loudspeaker before `captured` was taken.
    Block clean(const Block& captured, const Block& played);

private:
    std::unique_ptr<SpeexEchoState_, void (*)(SpeexEchoState_*)> m_echo;
    std::unique_ptr<SpeexPreprocessState_, void (*)(SpeexPreprocessState_*)> m_noise;
};

} // namespace sotto::voice
