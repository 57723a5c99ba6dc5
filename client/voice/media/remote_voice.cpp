#include "client/voice/media/remote_voice.h"

namespace sotto::voice {
namespace {

/// How long frames wait for their key.
constexpr Tick KeyPatience = 1s / BlockTime;
/// Longer concealment is a drone, so silence follows.
constexpr int MostMadeUpBlocks = 200ms / BlockTime;
/// In dB for each block.
constexpr float PeakFade = 0.2F;
/// The share of made-up sound is an average over about two seconds.
constexpr float ShareSmoothing = 1.F / 200;
constexpr float PoorShare = 0.05F;

} // namespace

void RemoteVoice::addKey(const crypto::Provider& crypto, const VoiceKey& key, Tick now) {
    if (!m_keys.add(crypto, key))
        return;
    for (const Held& held : std::exchange(m_held, {})) {
        if (now - held.arrival <= KeyPatience)
            receive(held.header, held.frame, held.arrival);
    }
}

void RemoteVoice::receive(const protocol::SFrameHeader& header, ByteView frame, Tick now) {
    if (!m_keys.has(header.keyId)) {
        m_held.push_back({header, frame.toByteArray(), now});
        if (std::ssize(m_held) > KeyPatience)
            m_held.pop_front();
        return;
    }
    auto packet = m_keys.openSound(header.keyId, frame);
    if (!packet)
        return;
    while (!m_held.empty() && now - m_held.front().arrival > KeyPatience)
        m_held.pop_front();
    m_heard = true;
    if (header.counter >= m_newest) {
        m_newest = header.counter;
        m_muted = packet->muted;
        m_offers = packet->offers;
    }
    m_peak = std::max(m_peak, static_cast<float>(packet->loudness));
    if (packet->loudness >= SpeechLoudness)
        m_lastSpeech = now;
    m_buffer.insert(header.counter, *std::move(packet), now);
}

std::span<const Sample> RemoteVoice::play(Tick now, bool audible) {
    if (m_unplayed.empty()) {
        if (audible && !m_audible)
            m_decoder.reset();
        m_audible = audible;
        perform(m_buffer.next(now));
    }
    m_madeUpInARow = m_madeUp ? std::min(m_madeUpInARow + 1, MostMadeUpBlocks) : 0;
    m_madeUpShare += ((m_madeUp ? 1.F : 0.F) - m_madeUpShare) * ShareSmoothing;
    m_peak = std::max(m_peak - PeakFade, 0.F);
    const std::span<Sample> block = m_unplayed.first(BlockSize);
    m_unplayed = m_unplayed.subspan(BlockSize);
    return m_audible ? block : std::span<Sample>();
}

void RemoteVoice::perform(const JitterBuffer::Step& step) {
    using enum JitterBuffer::Step::Action;
    m_madeUp = step.action != Decode && step.action != Wait;
    m_unplayed = std::span(m_samples).first(qsizetype{step.blocks} * BlockSize);
    if (!m_audible)
        return;
    if (step.action == Decode)
        m_decoder.decode(step.opus, m_unplayed);
    else if (step.action == Recover)
        m_decoder.recover(step.opus, m_unplayed);
    else if (m_madeUpInARow < MostMadeUpBlocks)
        m_decoder.conceal(m_unplayed);
    else
        std::ranges::fill(m_unplayed, 0);
}

VoiceState RemoteVoice::state(Tick now) const {
    const bool spokeLately = m_lastSpeech && now - *m_lastSpeech < SpeakingHold;
    return {.heard = m_heard,
            .speaking = !m_muted && spokeLately,
            .muted = m_muted,
            .poorLink = m_madeUpShare > PoorShare,
            .lacksKey = std::ssize(m_held) >= KeyPatience / BlocksPerFrame,
            .offers = m_offers};
}

} // namespace sotto::voice
