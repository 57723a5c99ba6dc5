#pragma once

#include "common/base/clock.h"
#include "common/base/encoding.h"
#include "common/crypto/provider.h"

namespace sotto::e2ee {

/// Brings a fresh ML-KEM secret into a channel's root key, again and again. An exchange takes three turns:
/// one side offers a key, the other answers with a ciphertext, and the first then mixes the secret into its
/// next chain. No message needs another's part to be read, so a part that is lost only makes the exchange
/// start over.
class KemRatchet {
public:
    /// This side begins a sending chain. Returns the secret that goes into its root step, if there is one.
    std::optional<crypto::KemSecret> beginSending(const crypto::Provider& crypto, WallTime now);
    /// Whether the sending chain began with one.
    bool hasMixed() const { return m_hasMixed; }
    /// The key or ciphertext for the next message, or nothing. The first try goes with a chain's first
    /// message alone. Later ones go with all, so that nobody can hold the exchange up and let the messages
    /// pass.
    QByteArray nextPart();

    /// The secret that the other side may mix into its next chain, or null.
    const crypto::KemSecret* answeredSecret() const { return m_answered ? &*m_answered : nullptr; }
    /// An authentic message has begun a receiving chain.
    void beginReceiving(bool hasMixed, WallTime now);
    /// The part of an authentic message of that chain, while this side has not begun the next.
    void take(ByteView part);

    void writeTo(SecretWriter& writer) const;
    static KemRatchet readFrom(Reader& reader);

private:
    void countTurn(bool hasMixed, WallTime now);

    /// Of the key that this side has offered.
    std::optional<crypto::KemSeed> m_offered;
    /// What the answer to it held.
    std::optional<crypto::KemSecret> m_agreed;
    /// The other side's offer, and then what this side's answer holds.
    QByteArray m_theirKey;
    std::optional<crypto::KemSecret> m_answered;
    QByteArray m_part;
    bool m_hasMixed = false;
    // Since the last exchange, or the key agreement.
    std::uint32_t m_turns = 0;
    std::uint32_t m_tries = 0;
    WallTime m_since{};
};

} // namespace sotto::e2ee
