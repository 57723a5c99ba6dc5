#pragma once

#include "common/base/bytes.h"
#include "common/base/literals.h"

namespace sotto::protocol {

/// The SHA-256 of an account's public identity key.
using AccountId = FixedBytes<32, struct AccountRole>;
/// Counts from 1 within an account and is never reused.
using DeviceId = std::uint32_t;
using EnvelopeId = FixedBytes<16, struct EnvelopeRole>;
using MessageId = FixedBytes<16, struct MessageRole>;
/// The hash of a change of a group, or of an entry of a room.
using ChangeId = FixedBytes<32, struct ChangeRole>;
using InviteToken = FixedBytes<16, struct InviteTokenRole>;
/// A point in the server's history. Clients treat it as opaque.
using Mark = FixedBytes<32, struct MarkRole>;
using SuiteId = std::uint16_t;

/// The only one that is sent.
inline constexpr SuiteId Suite = 2;
inline constexpr QLatin1StringView SuiteDescription{"X25519 + RSA-3072 + ML-KEM-768"};

struct DeviceAddress {
    AccountId account;
    DeviceId device = 0;

    auto operator<=>(const DeviceAddress&) const = default;

    friend std::size_t qHash(const DeviceAddress& address, std::size_t seed = 0) {
        return qHash(address.account, seed + address.device);
    }
};

} // namespace sotto::protocol
