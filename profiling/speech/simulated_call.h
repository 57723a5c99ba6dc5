#pragma once

#include "client/voice/media/pipeline.h"
#include "profiling/speech/sound.h"

#include <map>
#include <random>

namespace sotto::bench {

std::shared_ptr<const voice::VoiceKey> randomVoiceKey(const crypto::Provider& crypto,
                                                      const protocol::CallId& call,
                                                      protocol::VoiceSource source,
                                                      std::uint16_t generation = 0);

struct LinkQuality {
    double loss = 0;
    /// Each packet comes up to this much earlier or later than the mean, evenly spread, so they overtake.
    std::chrono::milliseconds jitter{};
    /// As in a call of more than four.
    bool hasLongFrames = false;
};

/// Two real pipelines and a seeded, imperfect link between them, in simulated time.
class SimulatedCall {
public:
    SimulatedCall(const crypto::Provider& crypto, const LinkQuality& quality, unsigned seed = 1);

    /// One block of time. Gives what each end's loudspeaker plays.
    std::array<voice::Block, 2> step(const std::array<voice::Capture, 2>& captures);
    /// The first end speaks to a silent room. Gives what the second end hears, with a second more.
    Sound convey(SoundView speech);

private:
    struct End {
        voice::Pipeline pipeline;
        /// By time of arrival, in milliseconds.
        std::multimap<double, QByteArray> inFlight;
    };

    LinkQuality m_quality;
    std::mt19937 m_random;
    std::array<End, 2> m_ends;
    double m_now = 0;
};

} // namespace sotto::bench
