#pragma once

#include "client/core/enrol/archive.h"
#include "common/crypto/gcm_utils.h"
#include "common/protocol/invite_link.h"

#include <QJsonObject>

namespace sotto::core {

/// The notes that pass through a link slot, in order.
enum class LinkStep : std::uint8_t {
    /// The new device's public keys.
    Offer = 1,
    /// The name and the device list that holds them.
    Grant,
    /// The server has taken that list.
    Joined,
    /// Where the history is, and its key.
    History,
    /// Comes between the first two: the seed of the link's secret, and whether a person compares the codes.
    Seed,
};

/// The link's secret derives from it, so the link binds it, and it stays unknown until an offer has been
/// made. Whoever else has the link therefore cannot choose keys that give the same code.
using LinkSeed = FixedBytes<32, struct LinkSeedRole>;

protocol::InviteToken linkSecretOf(const crypto::Provider& crypto, const LinkSeed& seed,
                                   const protocol::AccountId& account);
/// Six digits in two groups, which both devices show.
QString linkCodeOf(const crypto::Provider& crypto, const LinkSeed& seed, ByteView offer);

inline constexpr auto LinkPollInterval = 250ms;

/// Seals the notes between a primary and a new device. The link's secret authenticates each; from the grant
/// on, X25519 and ML-KEM secrets go into the key too, so a link that leaks later opens nothing.
class LinkNotes {
public:
    LinkNotes(const crypto::Provider& crypto, const protocol::InviteToken& secret);

    [[nodiscard]] bool agree(const crypto::X25519KeyPair& ours, ByteView theirs,
                             const crypto::KemSecret& kemSecret);

    QByteArray seal(LinkStep step, ByteView content) const;
    std::optional<SecretBytes> open(LinkStep step, ByteView note) const;

    /// The fields that name the slot, and one of its steps.
    QJsonObject slot() const;
    QJsonObject slot(LinkStep step, const QByteArray& note = {}) const;

private:
    crypto::GcmUtils cipherFor(LinkStep step) const;

    const crypto::Provider& m_crypto;
    protocol::InviteToken m_secret;
    SecretBytes m_shared;
};

} // namespace sotto::core
