#pragma once

// What each sealed column is bound to. Profiles depend on these bytes, so they never change.

#include "client/store/tables/table.h"

namespace sotto::store::cell {

inline Cell setting(const QString& name) {
    return {"settings.sealed", name.toUtf8()};
}

inline Cell prekey(ByteView tag) {
    return {"prekeys.sealed", tag.toByteArray()};
}

inline Cell peer(ByteView tag) {
    return {"peers.sealed", tag.toByteArray()};
}

inline Cell avatar(PeerId peer) {
    return {"avatars.sealed", Writer().u64(peer).take()};
}

inline Cell channel(const PeerDevice& with) {
    return {"channels.sealed", Writer().u64(with.peer).u32(with.device).take()};
}

inline Cell conversation(ByteView tag) {
    return {"conversations.sealed", tag.toByteArray()};
}

inline Cell message(ByteView tag, qint64 conversation, qint64 lamport) {
    return {"messages.sealed", Writer().raw(tag).u64(conversation).u64(lamport).take()};
}

inline Cell amendment(ByteView target, qint64 conversation) {
    return {"amendments.sealed", Writer().raw(target).u64(conversation).take()};
}

inline Cell groupView(qint64 conversation) {
    return {"group_views.sealed", Writer().u64(conversation).take()};
}

inline Cell groupChange(qint64 conversation) {
    return {"group_changes.sealed", Writer().u64(conversation).take()};
}

inline Cell parked(const PeerDevice& from) {
    return {"parked.sealed", Writer().u64(from.peer).u32(from.device).take()};
}

inline Cell roomRecord(ByteView tag, qint64 conversation, qint64 kind) {
    return {"room_records.sealed", Writer().raw(tag).u64(conversation).u64(kind).take()};
}

inline Cell searchBlock(qint64 id) {
    return {"search_blocks.sealed", Writer().u64(id).take()};
}

inline Cell transfer(qint64 id) {
    return {"transfers.sealed", QByteArray::number(id)};
}

inline Cell attachment(qint64 message) {
    return {"attachments.sealed", QByteArray::number(message)};
}

inline Cell fileChore(qint64 kind) {
    return {"file_chores.sealed", QByteArray::number(kind)};
}

inline Cell delivery(ByteView tag, const PeerDevice& to) {
    return {"deliveries.sealed", Writer().raw(tag).u64(to.peer).u32(to.device).take()};
}

inline Cell envelope(qint64 delivery) {
    return {"outbox.sealed", Writer().u64(delivery).take()};
}

} // namespace sotto::store::cell
