#pragma once

#include "common/base/clock.h"
#include "common/protocol/device_list.h"

namespace sotto::protocol {

/// Keys with which a channel to one device is opened, signed by that device.
struct SignedPrekey {
    enum class Use : std::uint8_t { Lasting, OneTime };

    DeviceAddress owner;
    SuiteId suite = Suite;
    /// An X25519 and an MlKem768 key, and in a lasting one an RsaTransport key.
    KeySet keys;
    /// By its owner's clock.
    WallTime made{};

    QByteArray sign(const crypto::RsaPrivateKey& deviceKey, Use use = Use::Lasting) const;
    /// Succeeds if `device` of `account` signed `record` for itself and that use. The keys are for the suite
    /// to check.
    static Result<SignedPrekey> verify(const crypto::Provider& crypto, ByteView record,
                                       const AccountId& account, const DeviceRecord& device,
                                       Use use = Use::Lasting);
};

} // namespace sotto::protocol
