#include "client/core/rooms/room_calls.h"

#include "common/protocol/json.h"

#include <QJsonDocument>

namespace sotto::core {
namespace {

RoomEntry signalEntry(const Room& room, const protocol::AccountId& author, const e2ee::MessageId& id,
                      const crypto::Digest& key) {
    return {
        .kind = RoomEntry::Kind::Signal, .room = room.view.id, .author = {author}, .message = id, .key = key};
}

} // namespace

std::optional<e2ee::CallBody> sealCallSignal(Room& room, const protocol::AccountId& author,
                                             const e2ee::MessageId& id, const QJsonObject& fields) {
    const RoomEntry* key = room.log->state().key;
    if (key == nullptr || !room.keys.has(key->key))
        return std::nullopt;
    RoomEntry entry = signalEntry(room, author, id, key->key);
    room.keys.seal(entry, QJsonDocument(fields).toJson(QJsonDocument::Compact));
    return e2ee::CallBody{{{u"key"_s, entry.key.toHex()}, {u"sealed"_s, protocol::toBase64(entry.body)}}};
}

std::optional<QJsonObject> openCallSignal(Room& room, const protocol::AccountId& author,
                                          const e2ee::MessageId& id, const e2ee::CallBody& body) {
    RoomEntry entry =
        signalEntry(room, author, id,
                    crypto::Digest::fromHex(body.fields["key"_L1].toString()).value_or(crypto::Digest()));
    entry.body = protocol::fromBase64(body.fields["sealed"_L1]);
    const auto json = room.keys.open(entry);
    return json ? protocol::parseJsonObject(json->view()) : std::nullopt;
}

} // namespace sotto::core
