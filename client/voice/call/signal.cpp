#include "client/voice/call/signal.h"

#include "common/protocol/json.h"

namespace sotto::voice {
namespace {

/// In the order of Signal::Type.
constexpr std::array SignalNames{"ring"_L1, "hello"_L1, "key"_L1, "bye"_L1, "decline"_L1};

bool namesStay(Signal::Type type) {
    return type != Signal::Type::Ring && type != Signal::Type::Decline;
}

} // namespace

QJsonObject Signal::toJson() const {
    QJsonObject json = protocol::callFields(call.id);
    json["type"_L1] = SignalNames.at(static_cast<std::size_t>(type));
    json["since"_L1] = call.since;
    if (namesStay(type))
        json["stay"_L1] = visit.toHex();
    if (type == Type::Key) {
        json["generation"_L1] = generation;
        json["key"_L1] = protocol::toBase64(key.view());
    }
    return json;
}

std::optional<Signal> Signal::fromJson(const QJsonObject& json) {
    const QString typeName = json["type"_L1].toString();
    const auto* name = std::ranges::find_if(SignalNames, [&](auto known) { return known == typeName; });
    const auto id = protocol::callIn(json);
    if (name == SignalNames.end() || !id)
        return std::nullopt;
    const auto visit = VisitId::fromHex(json["stay"_L1].toString());
    Signal signal{static_cast<Type>(name - SignalNames.begin()),
                  {json["since"_L1].toInteger(), *id},
                  visit.value_or(VisitId())};
    if (namesStay(signal.type) && !visit)
        return std::nullopt;
    if (signal.type == Type::Key) {
        const int generation = json["generation"_L1].toInt(-1);
        QByteArray key = protocol::fromBase64(json["key"_L1]);
        if (!std::in_range<std::uint16_t>(generation) || key.size() != BaseKey::Size)
            return std::nullopt;
        signal.generation = static_cast<std::uint16_t>(generation);
        signal.key = Reader(key).secret<BaseKey>();
        wipe(key.data(), key.size());
    }
    return signal;
}

} // namespace sotto::voice
