#include "client/voice/media/remote_voice.h"

namespace sotto::voice {
namespace {

/// The one in use, and those that may be announced during Transmitter::KeyOverlap.
constexpr std::size_t MostKeys = 5;
/// A second of frames: how many wait for their key, and how long an old key outlives the start of a new one.
constexpr int KeyPatience = 50;
/// Longer concealment is a drone, so silence follows.
constexpr int MostMadeUpBlocks = 200ms / BlockTime;
/// In dB for each block.
constexpr float PeakFade = 0.2F;
/// The share of made-up sound is an average over about two seconds.
constexpr float ShareSmoothing = 1.F / 200;
constexpr float PoorShare = 0.05F;

} // namespace

void RemoteVoice::addKey(e2ee::SFrameKey key, Tick now) {
    // A repeated key must not get a fresh replay window.
    if (std::ranges::any_of(m_keys, [&](const Key& known) { return known.sframe.id() == key.id(); }))
        return;
    m_keys.push_back({std::move(key)});
    if (m_keys.size() > MostKeys)
        m_keys.pop_front();
    for (const Held& held : std::exchange(m_held, {})) {
        if (now - held.arrival <= KeyPatience * BlocksPerFrame)
            receive(held.header, held.frame, held.arrival);
    }
}

void RemoteVoice::receive(const protocol::SFrameHeader& header, ByteView frame, Tick now) {
    const auto key =
        std::ranges::find(m_keys, header.keyId, [](const Key& each) { return each.sframe.id(); });
    if (key == m_keys.end()) {
        m_held.push_back({header, frame.toByteArray(), now});
        if (std::ssize(m_held) > KeyPatience)
            m_held.pop_front();
        return;
    }
    const auto plaintext = key->sframe.open(frame);
    auto packet = plaintext ? VoicePacket::parse(*plaintext) : std::nullopt;
    if (!packet)
        return;
    if (++key->opened == KeyPatience) {
        m_keys.erase(m_keys.begin(), key);
        m_held.clear();
    }
    m_heard = true;
    m_muted = packet->muted;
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
    m_unplayed =
        std::span(m_samples).first(step.action == Wait || step.action == Starve ? BlockSize : FrameSize);
    if (!m_audible)
        return;
    if (step.action == Decode)
        m_decoder.decode(step.opus, m_samples);
    else if (step.action == Recover)
        m_decoder.recover(step.opus, m_samples);
    else if (m_madeUpInARow < MostMadeUpBlocks)
        m_decoder.conceal(m_unplayed);
    else
        std::ranges::fill(m_unplayed, 0);
}

VoiceState RemoteVoice::state(Tick now) const {
    return {.heard = m_heard,
            .speaking =
                !m_muted && m_lastSpeech &&
                now - *m_lastSpeech<SpeakingHold, .muted = m_muted, .poorLink = m_madeUpShare> PoorShare,
            .lacksKey = std::ssize(m_held) == KeyPatience};
}

} // namespace sotto::voice
