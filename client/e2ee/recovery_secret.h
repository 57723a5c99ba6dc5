#pragma once

// What a recovery link's secret opens and signs. docs/developers/protocol/recovery.md has the formats.

#include "common/protocol/device_list.h"

namespace sotto::e2ee {

/// All that a device keeps of a link. It writes backups, and opens none.
struct BackupKey {
    std::uint32_t generation = 0;
    Secret<32, struct BackupSecretRole> secret;
    crypto::X25519Public agreementKey;
    QByteArray kemKey;

    SecretBytes encode() const;
    static std::optional<BackupKey> parse(ByteView encoded);
    /// Empty if the public keys are unsound.
    QByteArray sealRoot(const crypto::Provider& crypto, ByteView root) const;
};

struct Identity {
    QString name;
    /// In DER.
    SecretBytes privateKey;
};

class RecoverySecret {
public:
    RecoverySecret(const crypto::Provider& crypto, const protocol::InviteToken& token)
        : m_crypto(crypto), m_token(token.view()) {}

    protocol::RecoveryKey publicKey() const;
    crypto::ed25519::Signature sign(ByteView statement) const;

    QByteArray seal(const Identity& identity) const;
    /// Nothing unless `sealed` is what the latest key change of `list` names, and that is this link's.
    std::optional<Identity> open(const protocol::DeviceList& list, ByteView sealed) const;

    /// Each identity key has its own, so that a thief's writes no backup that counts as a later key's.
    BackupKey backupKey(std::uint32_t generation) const;
    std::optional<SecretBytes> openRoot(ByteView sealed) const;

    /// The next change of `list`, to this link and to `newIdentity` if that is not empty. It lacks the word
    /// of the link before.
    protocol::KeyChange consentTo(const protocol::DeviceList& list, ByteView sealedIdentity,
                                  const QByteArray& newIdentity = {}) const;
    void endorse(const protocol::DeviceList& list, protocol::KeyChange& change) const;

    struct Succession {
        /// It has the first number of its generation, and no device yet.
        protocol::DeviceList list;
        QByteArray sealedIdentity;
    };
    /// Fails with TooManyKeyChanges.
    Result<Succession> replaceIdentity(const protocol::DeviceList& list, const QString& name,
                                       const crypto::RsaPrivateKey& present,
                                       const crypto::RsaPrivateKey& next) const;

private:
    template <typename Key>
    Key derive(ByteView purpose, std::uint32_t generation = 0) const;

    const crypto::Provider& m_crypto;
    SecretBytes m_token;
};

} // namespace sotto::e2ee
