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

    /// From the next frame on, each has one block, or else BlocksPerFrame.
    void useShortFrames(bool used) { m_wantedBlocks = used ? 1 : BlocksPerFrame; }
    void offer(const protocol::ByKind<bool>& offers) { m_offers = offers; }

    /// Gives a frame once it is full. A muted block is replaced by silence.
    std::optional<QByteArray> push(const Block& block, bool muted);
    /// Under the key that the sound has now. Each `counter` is higher than the last.
    std::optional<QByteArray> sealVideo(protocol::VideoKind kind, std::uint64_t counter, ByteView plaintext);
    /// That of the last key.
    protocol::VoiceSource source() const { return m_source; }
    /// How many have been pushed.
    qint64 blocks() const { return m_blocks; }

private:
    struct Turn {
        qint64 firstBlock = 0;
        e2ee::SFrameKey sound;
        protocol::ByKind<e2ee::SFrameKey> video;
    };

    const crypto::Provider& m_crypto;
    Encoder m_encoder;
    /// The one in use comes first.
    std::deque<Turn> m_keys;
    FrameSamples m_samples{};
    protocol::VoiceSource m_source = 0;
    int m_filled = 0;
    int m_wantedBlocks = BlocksPerFrame;
    protocol::ByKind<bool> m_offers;
    qint64 m_blocks = 0;
};

} // namespace sotto::voice
