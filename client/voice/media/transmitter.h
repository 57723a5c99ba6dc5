#pragma once

#include "client/voice/media/voice_key.h"
#include "client/voice/sound/codec.h"

#include <deque>

namespace sotto::voice {

/// Turns this device's blocks into sealed frames.
class Transmitter {
public:
    /// How long the old key serves while a new one travels, when nobody has to be shut out.
    static constexpr auto KeyOverlap = 300ms;

    explicit Transmitter(const crypto::Provider& crypto) : m_crypto(crypto) {}

    /// No later frame is sealed under an earlier key.
    void useKeyNow(const VoiceKey& key);
    void useKeySoon(const VoiceKey& key);
    /// Forgets all keys, and gives no frames until it has another.
    void stop() { m_keys.clear(); }

    /// Gives a frame for every second block. A muted one is replaced by silence.
    std::optional<QByteArray> push(const Block& block, bool muted);

private:
    struct Turn {
        qint64 firstBlock = 0;
        e2ee::SFrameKey key;
    };

    const crypto::Provider& m_crypto;
    Encoder m_encoder;
    /// The one in use comes first.
    std::deque<Turn> m_keys;
    FrameSamples m_samples{};
    qint64 m_blocks = 0;
};

} // namespace sotto::voice
