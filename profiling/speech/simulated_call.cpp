#include "profiling/speech/simulated_call.h"

namespace sotto::bench {

std::shared_ptr<const voice::VoiceKey> randomVoiceKey(const crypto::Provider& crypto,
                                                      const protocol::CallId& call,
                                                      protocol::VoiceSource source,
                                                      std::uint16_t generation) {
    auto key = std::make_shared<voice::VoiceKey>(voice::VoiceKey{call, source, generation});
    crypto.random(key->secret.writable());
    return key;
}

SimulatedCall::SimulatedCall(const crypto::Provider& crypto, const LinkQuality& quality, unsigned seed)
    : m_quality(quality), m_random(seed), m_ends{End{voice::Pipeline(crypto)}, End{voice::Pipeline(crypto)}} {
    for (const protocol::VoiceSource source : {0, 1}) {
        const auto key = randomVoiceKey(crypto, {}, source);
        m_ends.at(source).pipeline.transmitter.useShortFrames(!quality.hasLongFrames);
        m_ends.at(source).pipeline.transmitter.useKeyNow(*key);
        m_ends.at(1 - source).pipeline.mixer.addKey(*key);
    }
}

std::array<voice::Block, 2> SimulatedCall::step(const std::array<voice::Capture, 2>& captures) {
    std::array<voice::Block, 2> played{};
    for (const std::size_t side : {0, 1}) {
        End& end = m_ends.at(side);
        while (!end.inFlight.empty() && end.inFlight.begin()->first < m_now)
            end.pipeline.mixer.receive(end.inFlight.extract(end.inFlight.begin()).mapped());
        const voice::Pipeline::Output output = end.pipeline.exchange(captures.at(side));
        played.at(side) = output.playback;
        if (output.frame && !std::bernoulli_distribution(m_quality.loss)(m_random)) {
            const double delay = std::generate_canonical<double, 32>(m_random) *
                                 static_cast<double>(2 * m_quality.jitter.count());
            m_ends.at(1 - side).inFlight.emplace(m_now + delay, *output.frame);
        }
    }
    m_now += static_cast<double>(voice::BlockTime.count());
    return played;
}

Sound SimulatedCall::convey(SoundView speech) {
    Sound heard;
    for (std::ptrdiff_t number = 0; heard.size() < speech.size() + samplesIn(1s); ++number) {
        const voice::Block block = step({voice::Capture{blockOf(speech, number)}, voice::Capture{}})[1];
        heard.insert(heard.end(), block.begin(), block.end());
    }
    return heard;
}

} // namespace sotto::bench
