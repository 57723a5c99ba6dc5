#pragma once

// What both sides of a key agreement do alike.

#include "client/e2ee/key_agreement.h"

namespace sotto::e2ee {

inline constexpr ByteView TransportLabel("Sotto key transport");
using TransportedSecret = Secret<32, struct TransportedSecretRole>;

/// All that is public about an agreement.
struct Transcript {
    protocol::DeviceAddress initiator;
    protocol::DeviceAddress responder;
    crypto::X25519Public initiatorKey;
    crypto::X25519Public responderKey;
    crypto::X25519Public signedPrekey;
    QByteArray oneTimePrekey;
    QByteArray transportKey;
    QByteArray handshake;
    QByteArray kemKey;

    /// All but `kemKey`, which follows them in what is hashed.
    QByteArray classicalPart() const;
};

using Exchanges = std::vector<std::pair<const crypto::X25519KeyPair*, crypto::X25519Public>>;

/// The X25519 results and the transported secret, one after another. Fails with BadKey.
Result<SecretBytes> classicalInput(const crypto::Provider& crypto, const Exchanges& exchanges,
                                   const TransportedSecret& transported);

/// The responder's classicalInput(), and its `transcript` but for the handshake and the KEM's key.
Result<SecretBytes> respondClassically(const crypto::Provider& crypto, const LocalDevice& us,
                                       const RemoteDevice& them, const Handshake& handshake,
                                       const PrekeySecrets& secrets, Transcript& transcript);

Agreement deriveKeys(const crypto::Provider& crypto, const SecretBytes& input,
                     const crypto::Digest& transcriptHash);

} // namespace sotto::e2ee
