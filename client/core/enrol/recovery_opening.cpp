#include "client/core/enrol/recovery_opening.h"

#include "common/protocol/json.h"
#include "common/protocol/recovery_requests.h"

namespace sotto::core {

QJsonObject proveRecoveryLink(const crypto::Provider& crypto, const e2ee::RecoverySecret& secret,
                              const QByteArray& authority, const QJsonObject& challenge) {
    const QByteArray body = protocol::recoveryProofBody(crypto.sha256({authority}),
                                                        protocol::fromBase64(challenge["challenge"_L1]));
    return {{u"key"_s, secret.publicKey().toHex()}, {u"proof"_s, protocol::toBase64(secret.sign(body))}};
}

Result<OpenedRecovery> OpenedRecovery::from(const crypto::Provider& crypto,
                                            const e2ee::RecoverySecret& secret, const QJsonObject& reply) {
    const auto devices = protocol::DeviceList::verify(crypto, protocol::fromBase64(reply["device_list"_L1]));
    const QByteArray sealed = protocol::fromBase64(reply["sealed_identity"_L1]);
    const auto opened = devices ? secret.open(*devices, sealed) : std::nullopt;
    if (!opened)
        return ErrorCode::RecoveryUnknown;
    auto identity = crypto.rsaPrivateKey(opened->privateKey.view());
    if (!identity || (*identity)->publicDer() != devices->identityKey())
        return ErrorCode::RecoveryUnknown;
    return OpenedRecovery{*devices, sealed, opened->name, *std::move(identity)};
}

Result<> OpenedRecovery::advance(const crypto::Provider& crypto, const e2ee::RecoverySecret& secret,
                                 std::unique_ptr<crypto::RsaPrivateKey> newIdentity) {
    if (!newIdentity) {
        devices = devices.successor(crypto);
        std::erase_if(devices.devices,
                      [this](const protocol::DeviceRecord& device) { return device.id == devices.primary; });
        return {};
    }
    auto succession = secret.replaceIdentity(devices, name, *identity, *newIdentity);
    if (!succession)
        return succession.error();
    devices = std::move(succession->list);
    sealedIdentity = succession->sealedIdentity;
    identity = std::move(newIdentity);
    return {};
}

} // namespace sotto::core
