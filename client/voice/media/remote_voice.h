#pragma once

#include "client/voice/media/jitter_buffer.h"
#include "client/voice/media/key_ring.h"
#include "client/voice/sound/codec.h"

namespace sotto::voice {

/// What a listener can tell about one sender.
struct VoiceState {
    /// A frame has opened.
    bool heard = false;
    bool speaking = false;
    bool muted = false;
    /// More than a twentieth of the last seconds had to be made up.
    bool poorLink = false;
    /// Its frames come under a key that has not.
    bool lacksKey = false;
    protocol::ByKind<bool> offers;

    bool operator==(const VoiceState&) const = default;
};

/// One other device's sound: from its sealed frames to blocks.
class RemoteVoice {
public:
    /// Also opens the frames that have waited for it.
    void addKey(const crypto::Provider& crypto, const VoiceKey& key, Tick now);
    void receive(const protocol::SFrameHeader& header, ByteView frame, Tick now);
    /// Call it once for each tick. Unless `audible`, time passes without the cost of decoding.
    std::span<const Sample> play(Tick now, bool audible);

    /// The loudest of late, fading. It leads what play() gives, so a first word is not cut.
    float recentLoudness() const { return m_peak; }
    bool isAudible() const { return m_audible; }
    VoiceState state(Tick now) const;

    // The device's video shares both.

    KeyRing& keys() { return m_keys; }
    JitterBuffer& timing() { return m_buffer; }

private:
    /// A frame that came before its key.
    struct Held {
        protocol::SFrameHeader header;
        QByteArray frame;
        Tick arrival = 0;
    };

    void perform(const JitterBuffer::Step& step);

    KeyRing m_keys;
    std::deque<Held> m_held;
    JitterBuffer m_buffer;
    Decoder m_decoder;

    FrameSamples m_samples{};
    /// What is left to play of m_samples.
    std::span<Sample> m_unplayed;
    bool m_audible = false;
    bool m_madeUp = false;
    int m_madeUpInARow = 0;

    float m_peak = 0;
    float m_madeUpShare = 0;
    std::optional<Tick> m_lastSpeech;
    bool m_heard = false;
    bool m_muted = false;
    protocol::ByKind<bool> m_offers;
    /// What the newest frame says is what holds.
    std::uint64_t m_newest = 0;
};

} // namespace sotto::voice
