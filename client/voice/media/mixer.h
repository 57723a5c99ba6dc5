#pragma once

#include "client/voice/media/remote_voice.h"

namespace sotto::voice {

/// Everyone else's voices, as one.
class Mixer {
public:
    /// Only the loudest are decoded. More than these at once is noise to a listener anyway.
    static constexpr std::size_t MostAudible = 5;

    explicit Mixer(const crypto::Provider& crypto) : m_crypto(crypto) {}

    /// Frames of this source are taken from now on, and wait for their key.
    void expect(protocol::VoiceSource source) { m_voices.try_emplace(source); }
    void addKey(const VoiceKey& key) { m_voices[key.source].addKey(m_crypto, key, m_now); }
    void remove(protocol::VoiceSource source) { m_voices.erase(source); }
    void clear() { m_voices.clear(); }

    /// Drops whatever is not a fresh, authentic frame of a known source.
    void receive(ByteView frame);
    Block play();

    std::map<protocol::VoiceSource, VoiceState> states() const;
    /// Null if the source is not expected.
    RemoteVoice* find(protocol::VoiceSource source);
    Tick now() const { return m_now; }

private:
    using Sum = std::array<float, BlockSize>;

    Block limit(const Sum& sum);

    const crypto::Provider& m_crypto;
    std::map<protocol::VoiceSource, RemoteVoice> m_voices;
    Tick m_now = 0;
    float m_gain = 1;
};

} // namespace sotto::voice
