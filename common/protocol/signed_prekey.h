#pragma once

#include "common/protocol/device_list.h"

namespace sotto::protocol {

/// The keys with which anyone can open a channel to one device, signed by that device.
struct SignedPrekey {
    DeviceAddress owner;
    SuiteId suite = SuiteX25519Rsa;
    /// For SuiteX25519Rsa, an X25519 and an RsaTransport key.
    KeySet keys;

    QByteArray sign(const crypto::RsaPrivateKey& deviceKey) const;
    /// Succeeds if `device` of `account` signed `record` for itself. The keys are for the suite to check.
    static Result<SignedPrekey> verify(const crypto::Provider& crypto, ByteView record,
                                       const AccountId& account, const DeviceRecord& device);
};

} // namespace sotto::protocol
