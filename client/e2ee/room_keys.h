#pragma once

#include "client/e2ee/room_log.h"
#include "common/crypto/gcm_utils.h"

namespace sotto::e2ee {

using RoomKey = Secret<32, struct RoomKeyRole>;

/// The keys of one room that a device holds. A key's id is its hash, so it needs nobody's word.
class RoomKeys {
public:
    using Ids = std::vector<crypto::Digest>;

    explicit RoomKeys(const crypto::Provider& crypto)
        : m_crypto(&crypto), m_gcm(crypto, crypto::Workload::Messages) {}

    crypto::Digest idOf(ByteView key) const { return m_crypto->sha256({"Sotto room key", key}); }
    bool has(const crypto::Digest& id) const { return m_keys.contains(id); }
    /// Takes keys that stand one after another, and returns the ids of those that are new.
    Ids add(ByteView keys);
    crypto::Digest generate();
    /// In the form that add() takes.
    SecretBytes encode() const;
    SecretBytes encode(const crypto::Digest& id) const { return SecretBytes(m_keys.at(id).view()); }

    /// Sets the body of an entry whose key is here.
    void seal(RoomEntry& entry, ByteView plaintext);
    std::optional<SecretBytes> open(const RoomEntry& entry);

    /// Takes all the keys that those here, and the team's, lead to. Returns the ids of the new ones.
    Ids unwrap(const RoomLog& log, RoomKeys* team);
    /// The keys of `log` from which all others that are here follow.
    SecretBytes roots(const RoomLog& log);
    /// For the team's keys: the `extra` of a change that brings `key` into an open room.
    QByteArray wrap(const crypto::Digest& id, const RoomId& room, const SecretBytes& key);

private:
    bool use(const crypto::Digest& id);

    const crypto::Provider* m_crypto;
    crypto::GcmUtils m_gcm;
    std::optional<crypto::Digest> m_inUse;
    std::map<crypto::Digest, RoomKey> m_keys;
};

/// The id of the team's key under which a change brings its own. Zeros if there is none.
crypto::Digest teamKeyOf(const RoomEntry& change);

// The team's key reaches whoever has an invite under X25519 and ML-KEM keys that derive from its secret.

QByteArray invitePublicKeys(const crypto::Provider& crypto, const protocol::InviteToken& secret);
/// Empty if those are no such keys.
QByteArray wrapForInvite(const crypto::Provider& crypto, ByteView publicKeys, const SecretBytes& key);
std::optional<SecretBytes> unwrapWithInvite(const crypto::Provider& crypto,
                                            const protocol::InviteToken& secret, ByteView wrap);

} // namespace sotto::e2ee
