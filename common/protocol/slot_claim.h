#pragma once

#include "common/protocol/device_list.h"

namespace sotto::protocol {

/// A device's signed wish to put a value into a slot, of which the server fills each once. Anyone who holds
/// the record can hand it in, and so learn what the slot holds.
struct SlotClaim {
    crypto::Digest slot;
    crypto::Digest value;
    /// The slot is the same for all signers. Otherwise each account has its own.
    bool shared = false;
    DeviceAddress signer;
    /// An account that the team has put out, whose slot it is. Zeros for the signer's own.
    AccountId inPlaceOf;
    /// verify() sets it.
    QByteArray signerDevices;

    QByteArray sign(const DeviceList& devices, const crypto::RsaPrivateKey& deviceKey) const;
    static Result<SlotClaim> verify(const crypto::Provider& crypto, ByteView record);

    bool operator==(const SlotClaim& other) const {
        return std::tie(slot, value, shared, signer, inPlaceOf) ==
               std::tie(other.slot, other.value, other.shared, other.signer, other.inPlaceOf);
    }
};

} // namespace sotto::protocol
