#pragma once

#include "client/e2ee/recovery_secret.h"

#include <QJsonObject>

namespace sotto::core {

/// The fields of `recover`, from the reply to `challenge`.
QJsonObject proveRecoveryLink(const crypto::Provider& crypto, const e2ee::RecoverySecret& secret,
                              const QByteArray& authority, const QJsonObject& challenge);

/// What the server keeps for a link, checked and opened.
struct OpenedRecovery {
    protocol::DeviceList devices;
    QByteArray sealedIdentity;
    QString name;
    std::unique_ptr<crypto::RsaPrivateKey> identity;

    /// From the reply to `recover`. Fails with RecoveryUnknown.
    static Result<OpenedRecovery> from(const crypto::Provider& crypto, const e2ee::RecoverySecret& secret,
                                       const QJsonObject& reply);

    /// Makes `devices` the unsigned list that follows, without the old primary. With `newIdentity`, that
    /// takes the place of `identity`, and no device stays.
    Result<> advance(const crypto::Provider& crypto, const e2ee::RecoverySecret& secret,
                     std::unique_ptr<crypto::RsaPrivateKey> newIdentity);
};

} // namespace sotto::core
