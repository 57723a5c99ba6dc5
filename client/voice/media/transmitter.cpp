#include "client/voice/media/transmitter.h"

namespace sotto::voice {

void Transmitter::useKeyNow(const VoiceKey& key) {
    stop();
    useKeySoon(key);
}

void Transmitter::useKeySoon(const VoiceKey& key) {
    m_keys.push_back({m_blocks + KeyOverlap / BlockTime, key.expand(m_crypto)});
}

std::optional<QByteArray> Transmitter::push(const Block& block, bool muted) {
    const qint64 number = m_blocks++;
    std::ranges::copy(muted ? Block{} : block, m_samples.begin() + number % BlocksPerFrame * BlockSize);
    while (m_keys.size() > 1 && m_keys[1].firstBlock <= number)
        m_keys.pop_front();
    if (m_blocks % BlocksPerFrame != 0)
        return std::nullopt;
    // Also without a key, or the encoder would carry old sound into the first frame under the next one.
    const VoicePacket packet{muted, loudnessOf(m_samples), m_encoder.encode(m_samples)};
    if (m_keys.empty())
        return std::nullopt;
    return m_keys.front().key.seal(number / BlocksPerFrame, packet.encode());
}

} // namespace sotto::voice
