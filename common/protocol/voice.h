#pragma once

// The requests, the event and the limits of docs/developers/protocol/voice.md.

#include "common/crypto/provider.h"
#include "common/protocol/ids.h"

#include <QJsonObject>

#include <vector>

namespace sotto::protocol {

namespace op {
inline constexpr auto CallJoin = "call_join"_L1;
inline constexpr auto CallLeave = "call_leave"_L1;
inline constexpr auto CallPeek = "call_peek"_L1;
} // namespace op

namespace event {
inline constexpr auto CallRoster = "call_roster"_L1;
} // namespace event

inline constexpr qsizetype MaxCallSeats = 25;
/// A whole SFrame. It leaves room for three times the bit rate in use.
inline constexpr qsizetype MaxVoiceFrameSize = 400;

/// Random, and told only to a conversation's members: to know it is to be let in.
using CallId = FixedBytes<16, struct CallRole>;
/// Names a seat in its datagrams.
using Ticket = std::uint32_t;
/// Shared by the server and one seat. It opens no voice frame.
using HopKey = Secret<32, struct HopKeyRole>;
/// The part of a key id that names the sender.
using VoiceSource = std::uint32_t;

VoiceSource voiceSource(const crypto::Provider& crypto, const CallId& call, const DeviceAddress& device);

constexpr std::uint64_t voiceKeyId(VoiceSource source, std::uint16_t generation) {
    return std::uint64_t{source} << 16U | generation;
}

/// Wider than a source, so that a key id with higher bits set matches none.
constexpr std::uint64_t sourceOfKeyId(std::uint64_t keyId) {
    return keyId >> 16U;
}

/// The fields of each of the three requests.
QJsonObject callFields(const CallId& call);
std::optional<CallId> callIn(const QJsonObject& fields);

/// The reply to `call_join`.
struct SeatGrant {
    Ticket ticket = 0;
    HopKey key;

    QJsonObject toJson() const;
    static std::optional<SeatGrant> fromJson(const QJsonObject& json);
};

/// Who the server says is in a call. Clients believe it only about who is not.
struct CallRoster {
    CallId call;
    std::vector<DeviceAddress> devices;

    QJsonObject toJson() const;
    static std::optional<CallRoster> fromJson(const QJsonObject& json);
};

} // namespace sotto::protocol
