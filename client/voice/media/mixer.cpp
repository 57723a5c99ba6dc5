#include "client/voice/media/mixer.h"

#include <cmath>

namespace sotto::voice {
namespace {

/// In dB. It keeps two equally loud rooms from taking turns for the last place.
constexpr float IncumbentBonus = 6;
/// After an overload, the gain is back at one within half a second.
constexpr float GainRecovery = 0.02F;

} // namespace

void Mixer::receive(ByteView frame) {
    Reader reader(frame);
    const auto header = protocol::SFrameHeader::read(reader);
    if (!header || frame.size() > protocol::MaxVoiceFrameSize)
        return;
    if (RemoteVoice* voice = find(static_cast<protocol::VoiceSource>(protocol::sourceOfKeyId(header->keyId))))
        voice->receive(*header, frame, m_now);
}

RemoteVoice* Mixer::find(protocol::VoiceSource source) {
    const auto voice = m_voices.find(source);
    return voice == m_voices.end() ? nullptr : &voice->second;
}

Block Mixer::play() {
    std::vector<RemoteVoice*> ranking;
    ranking.reserve(m_voices.size());
    for (auto& [source, voice] : m_voices)
        ranking.push_back(&voice);
    std::ranges::sort(ranking, std::greater(), [](const RemoteVoice* voice) {
        return voice->recentLoudness() + (voice->isAudible() ? IncumbentBonus : 0);
    });

    Sum sum{};
    for (std::size_t rank = 0; rank < ranking.size(); ++rank) {
        RemoteVoice& voice = *ranking[rank];
        const auto samples = voice.play(m_now, rank < MostAudible && voice.recentLoudness() > 0);
        for (std::size_t index = 0; index < samples.size(); ++index)
            sum[index] += samples[index];
    }
    ++m_now;
    return limit(sum);
}

Block Mixer::limit(const Sum& sum) {
    constexpr float FullScale = 32767;
    const float peak = std::abs(std::ranges::max(sum, {}, [](float value) { return std::abs(value); }));
    const float allowed = FullScale / std::max(peak, FullScale);
    const float from = std::min(m_gain, allowed);
    m_gain = std::min(from + GainRecovery, allowed);

    Block block{};
    for (int index = 0; index < BlockSize; ++index)
        block[index] = toSample(sum[index] * std::lerp(from, m_gain, static_cast<float>(index) / BlockSize));
    return block;
}

std::map<protocol::VoiceSource, VoiceState> Mixer::states() const {
    std::map<protocol::VoiceSource, VoiceState> states;
    for (const auto& [source, voice] : m_voices)
        states.emplace(source, voice.state(m_now));
    return states;
}

} // namespace sotto::voice
