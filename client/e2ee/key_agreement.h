#pragma once

// PQXDH with ML-KEM-768, and RSA-OAEP key transport besides.

#include "client/e2ee/channel_envelope.h"
#include "client/e2ee/root_key.h"
#include "common/protocol/signed_prekey.h"

namespace sotto::e2ee {

/// The first bytes of a prekey's public X25519 key.
using PrekeyId = FixedBytes<8, struct PrekeyRole>;
PrekeyId prekeyId(const crypto::X25519Public& key);

/// What the side that opens a channel sends along until it is answered.
struct Handshake {
    protocol::SuiteId suite = protocol::Suite;
    crypto::X25519Public ephemeralKey;
    PrekeyId signedPrekey;
    std::optional<PrekeyId> oneTimePrekey;
    QByteArray wrappedSecret;
    /// To the one-time prekey, or without one, to the signed prekey.
    QByteArray kemCiphertext;

    QByteArray encode() const;
    /// Fails with Malformed or UnsupportedSuite.
    static Result<Handshake> parse(ByteView encoded);
};

using TransientKey = Secret<32, struct TransientKeyRole>;

struct Agreement {
    ChannelId channel;
    RootKey rootKey;
    /// The responder's signed prekey is its first ratchet key. The initiator has the public half alone.
    crypto::X25519KeyPair firstRatchetKey;
    /// Empty for the responder.
    QByteArray handshake;
    TransientKey transientKey;
};

struct LocalDevice {
    protocol::DeviceAddress address;
    const crypto::X25519KeyPair& key;
};

/// `record` comes from a verified device list.
struct RemoteDevice {
    protocol::AccountId account;
    const protocol::DeviceRecord& record;
};

/// The private keys that a handshake names.
struct PrekeySecrets {
    crypto::X25519KeyPair signedPrekey;
    std::unique_ptr<crypto::RsaPrivateKey> transportKey;
    std::optional<crypto::X25519KeyPair> oneTimePrekey;
    /// Of the one-time prekey, or without one, of the signed prekey.
    std::optional<crypto::KemSeed> kemSeed;
};

/// Verifies both records first. `oneTimePrekey` may be empty. Fails with MissingPrekey if the signed prekey
/// was made before `oldest`, and leaves out a one-time prekey that was.
Result<Agreement> initiate(const crypto::Provider& crypto, const LocalDevice& us, const RemoteDevice& them,
                           ByteView signedPrekey, ByteView oneTimePrekey, WallTime oldest = {});

/// The result proves nothing until a message has been decrypted with it. A wrapped secret that does not
/// unwrap gives a wrong key and no error, so that nobody can tell the two failures apart.
Result<Agreement> respond(const crypto::Provider& crypto, const LocalDevice& us, const RemoteDevice& them,
                          const Handshake& handshake, const PrekeySecrets& secrets);

} // namespace sotto::e2ee
