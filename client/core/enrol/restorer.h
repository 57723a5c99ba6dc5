#pragma once

#include "client/core/enrol/profile_maker.h"

namespace sotto::core {

/// Brings an account and its history back from a backup. This device replaces the old primary.
class Restorer : public ProfileMaker {
public:
    using Tx = store::Transaction<>;

    using ProfileMaker::ProfileMaker;

    /// `server` is a new address as typed, or empty for the one in the backup. The backup's passphrase
    /// becomes the profile's. Nothing reaches the server before the whole file has been read and
    /// authenticated.
    void start(const QString& path, const QString& server, SecretBytes passphrase,
               std::chrono::milliseconds timeout, Callback<QString> done);

private:
    Result<> readBackup(const QString& path);
    void proveIdentity(const QJsonObject& challenge);
    void replacePrimary(const QJsonObject& reply);

    std::unique_ptr<crypto::RsaPrivateKey> m_identity;
    std::unique_ptr<crypto::RsaPrivateKey> m_transportKey;
    protocol::DeviceRecord m_device;
};

} // namespace sotto::core
