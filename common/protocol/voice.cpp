#include "common/protocol/voice.h"

#include "common/protocol/json.h"

namespace sotto::protocol {

VoiceSource voiceSource(const crypto::Provider& crypto, const CallId& call, const DeviceAddress& device) {
    const QByteArray input =
        Writer().raw("Sotto voice source").raw(call).raw(device.account).u32(device.device).take();
    const crypto::Digest digest = crypto.sha256({input});
    return Reader(digest).u32();
}

QJsonObject callFields(const CallId& call) {
    return {{u"call"_s, call.toHex()}};
}

std::optional<CallId> callIn(const QJsonObject& fields) {
    return CallId::fromHex(fields["call"_L1].toString());
}

QJsonObject SeatGrant::toJson() const {
    return {{u"ticket"_s, QString::number(ticket)}, {u"key"_s, toBase64(key.view())}};
}

std::optional<SeatGrant> SeatGrant::fromJson(const QJsonObject& json) {
    const auto ticket = parseDecimal(json["ticket"_L1]);
    const QByteArray keyBytes = fromBase64(json["key"_L1]);
    if (!ticket || keyBytes.size() != HopKey::Size)
        return std::nullopt;
    return SeatGrant{*ticket, Reader(keyBytes).secret<HopKey>()};
}

QJsonObject CallRoster::toJson() const {
    QJsonArray seats;
    for (const DeviceAddress& address : devices) {
        seats.append(QJsonObject{{u"account"_s, address.account.toHex()},
                                 {u"device"_s, QString::number(address.device)}});
    }
    return {{u"call"_s, call.toHex()}, {u"devices"_s, seats}};
}

std::optional<CallRoster> CallRoster::fromJson(const QJsonObject& json) {
    const auto call = callIn(json);
    const QJsonArray seats = json["devices"_L1].toArray();
    if (!call || seats.size() > MaxCallSeats)
        return std::nullopt;
    CallRoster roster{*call, {}};
    for (const QJsonValue seat : seats) {
        const auto account = AccountId::fromHex(seat["account"_L1].toString());
        const auto device = parseDecimal(seat["device"_L1]);
        if (!account || !device)
            return std::nullopt;
        roster.devices.push_back({*account, *device});
    }
    return roster;
}

} // namespace sotto::protocol
