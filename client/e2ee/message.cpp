#include "client/e2ee/message.h"

#include "client/e2ee/limits.h"
#include "client/e2ee/parsed_json.h"
#include "common/protocol/json.h"
#include "common/protocol/object_writer.h"

#include <QRegularExpression>

namespace sotto::e2ee {
namespace {

using protocol::naturalNumber;

constexpr ByteView LogNoteStart(R"({"log":")");

/// False if a field is there and unreadable: the message would land in the wrong conversation.
bool readRareFields(const JsonView& object, Message& message) {
    message.lifetime = std::min(std::chrono::seconds(naturalNumber(object["lifetime"_L1])), MaxLifetime);
    message.to = protocol::AccountId::fromHex(object["to"_L1].toString());
    message.unsure = object["unsure"_L1].toBool();
    message.forwarded = object["forwarded"_L1].toBool();
    message.required = object["required"_L1].toBool();
    message.reach = static_cast<protocol::DeviceId>(std::clamp<qint64>(
        naturalNumber(object["reach"_L1]), FirstReach, std::numeric_limits<protocol::DeviceId>::max()));
    if (object["group"_L1].isUndefined())
        return true;

    message.thread = MessageId::fromHex(object["thread"_L1].toString());
    message.alsoInChat = object["also_in_chat"_L1].toBool();
    const auto group = GroupId::fromHex(object["group"_L1].toString());
    std::vector<JsonView> state = object["state"_L1].toArray();
    const bool hasState = !state.empty();
    state.resize(3);
    // 0.1 named none, and the stamps of its changes are their lamports.
    const Stamp stamp = hasState              ? naturalNumber(state.at(2))
                        : message.lamport > 0 ? message.lamport
                                              : FirstStamp - 1;
    GroupRef reference{
        group.value_or(GroupId{}), {}, {naturalNumber(state.at(0)), naturalNumber(state.at(1))}, stamp};
    for (const auto& entry : object["heads"_L1].toArray()) {
        const auto head = ChangeId::fromHex(entry.toString());
        if (!head)
            return false;
        reference.heads.push_back(*head);
    }
    const bool sound = group && !reference.heads.empty() && std::ssize(reference.heads) <= MaxGroupHeads;
    message.group = std::move(reference);
    return sound;
}

} // namespace

QByteArray Message::toJson() const {
    protocol::ObjectWriter field;
    field("id"_L1, id);
    if (lamport > 0)
        field("lamport"_L1, lamport);
    field("time"_L1, time.count());
    if (lifetime.count() > 0)
        field("lifetime"_L1, lifetime);
    if (unsure)
        field("unsure"_L1, true);
    if (required)
        field("required"_L1, true);
    if (forwarded)
        field("forwarded"_L1, true);
    if (group) {
        field("group"_L1, group->id);
        field("heads"_L1, group->heads);
        field("state"_L1, std::vector{group->epoch.term, group->epoch.stamp, group->stamp});
        field("thread"_L1, thread);
        if (alsoInChat)
            field("also_in_chat"_L1, true);
    }
    writeTypeAndBody(field, body);
    return field.finish();
}

std::optional<Message> Message::fromJson(ByteView json) {
    const ParsedJson parsed(json);
    const JsonView& object = parsed.root();
    const auto id = MessageId::fromHexDigits(object["id"_L1].toBytes());
    if (!id)
        return std::nullopt;
    const ByteView type = object["type"_L1].toBytes();
    const JsonView body = object["body"_L1];
    std::optional<Message> message(Message{*id, naturalNumber(object["lamport"_L1]),
                                           WallTime(naturalNumber(object["time"_L1])),
                                           parseBody({type.data(), type.size()}, body)});

    // A plain text has these five fields alone, and is spared the search for others.
    const bool plain = object.size() == 5 && message->lamport > 0 && message->time > WallTime::zero() &&
                       !type.isEmpty() && body.isObject();
    if (!plain && !readRareFields(object, *message))
        message.reset();
    return message;
}

QByteArray routed(const QByteArray& json, const std::optional<protocol::AccountId>& to,
                  protocol::DeviceId reach) {
    QByteArray route;
    if (to)
        route += "\"to\":\"" + to->toByteArray().toHex() + "\",";
    if (reach > FirstReach)
        route += "\"reach\":" + QByteArray::number(reach) + ',';
    return route.isEmpty() ? json : QByteArray(json).insert(1, route);
}

QByteArray withLogNote(QByteArray json, const QByteArray& note) {
    if (!note.isEmpty())
        json.insert(1, LogNoteStart.sliced(1).toByteArray() + note.toBase64() + "\",");
    return json;
}

QByteArray takeLogNote(SecretBytes& json) {
    const ByteView whole = json.view();
    const qsizetype end = whole.startsWith(LogNoteStart) ? whole.indexOf("\",", LogNoteStart.size()) : -1;
    if (end < 0)
        return {};
    QByteArray note = QByteArray::fromBase64(whole.first(end).sliced(LogNoteStart.size()).toByteArray());
    json = SecretWriter(whole.size()).raw("{").raw(whole.sliced(end + 2)).take();
    return note;
}

QByteArray unrouted(ByteView json) {
    static const QRegularExpression Route(uR"(^\{(?:"to":"[0-9a-f]{64}",)?(?:"reach":[0-9]{1,10},)?)"_s);
    constexpr qsizetype LongestRoute = 96;
    if (!json.startsWith("{\"to\"") && !json.startsWith("{\"reach\""))
        return json.toByteArray();
    const QString start = QString::fromLatin1(json.first(std::min(json.size(), LongestRoute)));
    return '{' + json.sliced(Route.match(start).capturedLength()).toByteArray();
}

} // namespace sotto::e2ee
