#include "client/voice/media/transmitter.h"

namespace sotto::voice {

void Transmitter::useKeyNow(const VoiceKey& key) {
    stop();
    useKeySoon(key);
}

void Transmitter::useKeySoon(const VoiceKey& key) {
    m_source = key.source;
    m_keys.push_back({m_blocks + KeyOverlap / BlockTime, key.expand(m_crypto), key.expandForVideo(m_crypto)});
}

std::optional<QByteArray> Transmitter::push(const Block& block, bool muted) {
    const qint64 number = m_blocks++;
    std::ranges::copy(muted ? Block{} : block, m_samples.begin() + qsizetype{m_filled++} * BlockSize);
    while (m_keys.size() > 1 && m_keys[1].firstBlock <= number)
        m_keys.pop_front();
    if (m_filled < m_wantedBlocks)
        return std::nullopt;
    const int blocks = std::exchange(m_filled, 0);
    const auto samples = std::span(m_samples).first(qsizetype{blocks} * BlockSize);
    // Also without a key, or the encoder would carry old sound into the first frame under the next one.
    const VoicePacket packet{muted, loudnessOf(samples), m_encoder.encode(samples), blocks, m_offers};
    if (m_keys.empty())
        return std::nullopt;
    return m_keys.front().sound.seal(m_blocks - blocks, packet.encode());
}

std::optional<QByteArray> Transmitter::sealVideo(protocol::VideoKind kind, std::uint64_t counter,
                                                 ByteView plaintext) {
    return m_keys.empty() ? std::nullopt : m_keys.front().video[kind].seal(counter, plaintext);
}

} // namespace sotto::voice
