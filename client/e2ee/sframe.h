#pragma once

#include "common/crypto/provider.h"
#include "common/protocol/voice_frame.h"

namespace sotto::e2ee {

/// One key of SFrame (RFC 9605) in the suite AES_256_GCM_SHA512_128. An object either seals or opens.
class SFrameKey {
public:
    static constexpr std::uint16_t Suite = 5;

    /// `metadata` is authenticated with every frame, and not sent.
    SFrameKey(const crypto::Provider& crypto, std::uint64_t id, ByteView baseKey, ByteView metadata);

    std::uint64_t id() const { return m_id; }

    /// Each `counter` must be higher than the last: it makes the nonce. Otherwise nothing is sealed.
    std::optional<QByteArray> seal(std::uint64_t counter, ByteView plaintext);
    /// Nothing for a frame that was changed, is another key's, or has been opened before.
    std::optional<QByteArray> open(ByteView frame);

private:
    crypto::Nonce nonceFor(std::uint64_t counter) const;

    std::uint64_t m_id;
    QByteArray m_metadata;
    std::unique_ptr<crypto::Gcm> m_gcm;
    Secret<crypto::Nonce::Size, struct SFrameSaltRole> m_salt;
    std::optional<std::uint64_t> m_lastSealed;
    protocol::ReplayWindow m_opened;
};

} // namespace sotto::e2ee
