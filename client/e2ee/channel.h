#pragma once

#include "client/e2ee/cipher.h"
#include "client/e2ee/kem_ratchet.h"
#include "client/e2ee/key_agreement.h"
#include "client/e2ee/skipped_keys.h"

namespace sotto::e2ee {

/// The Double Ratchet between this device and one other, with ML-KEM in it. A new sending key is made when it
/// is first needed. `now` only decides when an ML-KEM exchange is due.
class Channel {
public:
    /// Starts the channel afresh. The initiator can then send; the responder must decrypt first.
    void setKey(Agreement agreement);

    const ChannelId& id() const { return m_id; }
    const TransientKey& transientKey() const { return m_transientKey; }
    /// The position that the next encryptMessage() takes.
    Position sendPosition() const { return m_sendPosition; }
    /// One past the highest position that has been decrypted.
    Position receivePosition() const { return m_receivePosition; }

    /// Pads and seals a message's JSON under a fresh key, and returns the whole envelope.
    Result<QByteArray> encryptMessage(Cipher& cipher, const protocol::EnvelopeHeader& addresses,
                                      ByteView json, WallTime now = {});

    /// Returns the message's JSON. A failure, always DecryptionFailed, changes nothing.
    Result<SecretBytes> decrypt(Cipher& cipher, const ChannelEnvelope& envelope, WallTime now = {});

    /// See SkippedKeys::age().
    bool ageSkippedKeys(WallTime now, std::chrono::milliseconds limit) { return m_skipped.age(now, limit); }

    void writeTo(SecretWriter& writer) const;
    static Channel readFrom(Reader& reader);

private:
    /// The state that an envelope leads to if it is authentic.
    struct Advance {
        /// Set if the envelope starts a new chain.
        std::optional<RootKey> root;
        Chain chain;
        SkippedKeys skipped;
    };

    /// Does nothing if their ratchet key is missing or of low order.
    void startSendingChain(const crypto::Provider& crypto, WallTime now);
    std::optional<Advance> advanceTo(Cipher& cipher, const ChannelHeader& header) const;
    void commit(Advance advance, const ChannelHeader& header, WallTime now);

    ChannelId m_id;
    RootKey m_root;
    TransientKey m_transientKey;
    crypto::X25519KeyPair m_ourRatchetKey;
    crypto::X25519Public m_theirRatchetKey;
    std::optional<Chain> m_sending;
    std::optional<Chain> m_receiving;
    std::uint32_t m_previousChainLength = 0;
    SkippedKeys m_skipped;
    KemRatchet m_kem;
    Position m_sendPosition = 0;
    Position m_receivePosition = 0;
    /// Sent with every message until the other side has answered.
    QByteArray m_handshake;
};

} // namespace sotto::e2ee
