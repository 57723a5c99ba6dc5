#pragma once

#include "client/voice/media/voice_key.h"

#include <deque>

namespace sotto::voice {

/// One other device's keys. An old one goes once a second of sound has come under a newer one.
class KeyRing {
public:
    /// False if it was there: a repeated key must not get a fresh replay window.
    bool add(const crypto::Provider& crypto, const VoiceKey& key);
    bool has(std::uint64_t keyId) const;

    // Nothing unless the frame is fresh and authentic.

    std::optional<VoicePacket> openSound(std::uint64_t keyId, ByteView frame);
    std::optional<QByteArray> openVideo(protocol::VideoKind kind, std::uint64_t keyId, ByteView frame);

private:
    struct Key {
        e2ee::SFrameKey sound;
        protocol::ByKind<e2ee::SFrameKey> video;
        qint64 blocks = 0;
    };

    /// Oldest first.
    std::deque<Key> m_keys;
};

} // namespace sotto::voice
