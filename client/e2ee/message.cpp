#include "client/e2ee/message.h"

#include "client/e2ee/json_writer.h"
#include "client/e2ee/limits.h"
#include "common/protocol/json.h"
#include "common/protocol/limits.h"

namespace sotto::e2ee {
namespace {

constexpr qsizetype UsualMessageSize = 256;

/// Zero for anything but a whole number that JSON holds exactly.
qint64 naturalNumber(const QJsonValue& value) {
    const qint64 number = value.toInteger();
    return number >= 0 && number <= MaxJsonInteger ? number : 0;
}

bool readText(const QJsonObject& json, QString& text) {
    const QJsonValue value = json["text"_L1];
    text = value.toString();
    // A UTF-16 unit is at most three bytes of UTF-8.
    return value.isString() &&
           (text.size() <= protocol::MaxTextSize / 3 || text.toUtf8().size() <= protocol::MaxTextSize);
}

void writeBody(JsonWriter& /*json*/, const UnknownBody& /*body*/) {}
bool readBody(const QJsonObject& /*json*/, UnknownBody& /*body*/) {
    return true;
}

void writeBody(JsonWriter& json, const TextBody& body) {
    json.key("text"_L1).string(body.text);
}
bool readBody(const QJsonObject& json, TextBody& body) {
    return readText(json, body.text);
}

void writeBody(JsonWriter& json, const RequestBody& body) {
    json.key("text"_L1).string(body.text);
}
bool readBody(const QJsonObject& json, RequestBody& body) {
    return readText(json, body.text);
}

void writeBody(JsonWriter& json, const ReplyBody& body) {
    json.key("accepted"_L1).boolean(body.accepted);
}
bool readBody(const QJsonObject& json, ReplyBody& body) {
    body.accepted = json["accepted"_L1].toBool();
    return json["accepted"_L1].isBool();
}

void writeBody(JsonWriter& json, const ReceiptBody& body) {
    json.key("delivered"_L1).open('[');
    for (const MessageId& id : body.delivered)
        json.hex(id);
    json.close(']');
}
bool readBody(const QJsonObject& json, ReceiptBody& body) {
    for (const auto& entry : json["delivered"_L1].toArray()) {
        if (const auto id = MessageId::fromHex(entry.toString()))
            body.delivered.push_back(*id);
    }
    return true;
}

void writeBody(JsonWriter& json, const ResendBody& body) {
    json.key("channel"_L1).hex(body.channel).key("broken"_L1).boolean(body.broken);
    json.key("from"_L1)
        .number(static_cast<qint64>(body.from))
        .key("to"_L1)
        .number(static_cast<qint64>(body.to));
}
bool readBody(const QJsonObject& json, ResendBody& body) {
    const auto channel = ChannelId::fromHex(json["channel"_L1].toString());
    body = {channel.value_or(ChannelId{}), static_cast<Position>(naturalNumber(json["from"_L1])),
            static_cast<Position>(naturalNumber(json["to"_L1])), json["broken"_L1].toBool()};
    return channel.has_value();
}

void writeBody(JsonWriter& json, const LostBody& body) {
    json.key("messages"_L1).open('[');
    for (const LostBody::Lost& lost : body.messages)
        json.open('{').key("id"_L1).hex(lost.id).key("lamport"_L1).number(lost.lamport).close('}');
    json.close(']');
}
bool readBody(const QJsonObject& json, LostBody& body) {
    for (const auto& entry : json["messages"_L1].toArray()) {
        const QJsonObject lost = entry.toObject();
        if (const auto id = MessageId::fromHex(lost["id"_L1].toString()))
            body.messages.push_back({*id, naturalNumber(lost["lamport"_L1])});
    }
    return true;
}

/// Reads the alternative of MessageBody, from `Index` on, whose Type is `type`.
template <std::size_t Index = 0>
MessageBody parseBody(const QString& type, const QJsonObject& json) {
    if constexpr (Index == std::variant_size_v<MessageBody>) {
        return UnknownBody{};
    } else {
        using Body = std::variant_alternative_t<Index, MessageBody>;
        if (type != Body::Type)
            return parseBody<Index + 1>(type, json);
        Body body;
        return readBody(json, body) ? MessageBody(std::move(body)) : UnknownBody{};
    }
}

} // namespace

QByteArray Message::toJson() const {
    JsonWriter json(UsualMessageSize);
    json.open('{').key("id"_L1).hex(id);
    if (lamport > 0)
        json.key("lamport"_L1).number(lamport);
    json.key("time"_L1).number(time.count());
    std::visit(
        [&json](const auto& typed) {
            json.key("type"_L1).word(typed.Type).key("body"_L1).open('{');
            writeBody(json, typed);
        },
        body);
    return json.close('}').close('}').take();
}

std::optional<Message> Message::fromJson(ByteView json) {
    const auto object = protocol::parseJsonObject(json);
    if (!object)
        return std::nullopt;
    const auto id = MessageId::fromHex(object->value("id"_L1).toString());
    if (!id)
        return std::nullopt;
    return Message{*id, naturalNumber(object->value("lamport"_L1)),
                   WallTime(naturalNumber(object->value("time"_L1))),
                   parseBody(object->value("type"_L1).toString(), object->value("body"_L1).toObject())};
}

} // namespace sotto::e2ee
