#pragma once

#include "common/base/bytes.h"

namespace sotto::protocol {

/// The SHA-256 of an account's public identity key.
using AccountId = FixedBytes<32, struct AccountRole>;
/// Counts from 1 within an account and is never reused.
using DeviceId = std::uint32_t;
using EnvelopeId = FixedBytes<16, struct EnvelopeRole>;
using InviteToken = FixedBytes<16, struct InviteTokenRole>;
/// A point in the server's history. Clients treat it as opaque.
using Mark = FixedBytes<16, struct MarkRole>;
using SuiteId = std::uint16_t;

/// X25519, RSA-3072-OAEP key transport, HKDF-SHA256 and AES-256-GCM.
inline constexpr SuiteId SuiteX25519Rsa = 1;

struct DeviceAddress {
    AccountId account;
    DeviceId device = 0;

    auto operator<=>(const DeviceAddress&) const = default;

    friend std::size_t qHash(const DeviceAddress& address, std::size_t seed = 0) {
        return qHash(address.account, seed + address.device);
    }
};

} // namespace sotto::protocol
