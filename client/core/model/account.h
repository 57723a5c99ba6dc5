#pragma once

#include "client/e2ee/key_agreement.h"
#include "client/store/profile.h"
#include "common/protocol/server_address.h"

namespace sotto::core {

/// Who this device is and where it belongs.
struct Account {
    using Tx = store::Transaction<store::SettingStore>;

    QString name;
    protocol::DeviceAddress address;

    protocol::ServerAddress server;
    /// The server's CA certificate, and the one that it issued to this device, in DER.
    QByteArray authority;
    QByteArray certificate;

    /// RSA keys in DER. Only the primary device has the identity key.
    SecretBytes identityKey;
    SecretBytes signingKey;
    crypto::X25519KeyPair agreementKey;

    /// Takes `signing` and a new X25519 key as this device's, and gives their public record, with no id yet.
    protocol::DeviceRecord adoptKeys(const crypto::Provider& crypto, const crypto::RsaPrivateKey& signing);
    bool isPrimary() const { return identityKey.size() > 0; }

    e2ee::LocalDevice localDevice() const { return {address, agreementKey}; }

    static Account load(Tx tx);
    void save(Tx tx) const;
    /// Edits the stored account, and this one once that has been committed.
    void change(Tx tx, const std::function<void(Account&)>& edit);
    std::unique_ptr<crypto::RsaPrivateKey> signer(const crypto::Provider& crypto) const;
};

} // namespace sotto::core
