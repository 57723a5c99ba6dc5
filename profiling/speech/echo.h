#pragma once

#include "common/crypto/provider.h"
#include "profiling/speech/sound.h"

namespace sotto::bench {

struct EchoTrial {
    /// What the far end's loudspeaker put into its microphone, and what came back to the speaker.
    Sound echo;
    Sound returned;

    /// How much weaker the second is, after the first two seconds.
    double attenuationDb() const;
};

/// Speaks into a simulated call whose far end has a loudspeaker in a room: heard 80 ms late at half its
/// amplitude, with reflections, by a microphone whose clock is off by `drift`. Someone there says `reply`.
EchoTrial speakIntoRoom(const crypto::Provider& crypto, SoundView speech, double drift, SoundView reply = {});

} // namespace sotto::bench
