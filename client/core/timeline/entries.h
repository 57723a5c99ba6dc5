#pragma once

#include "client/core/model/context.h"
#include "client/core/model/types.h"
#include "client/e2ee/message.h"

namespace sotto::core {

/// A stored row as it reads now, with its edits, reactions and quote. `parsed` is its JSON, if that is at
/// hand.
Entry toEntry(store::Transaction<store::PeerStore> tx, const Context& context,
              const store::StoredMessage& stored, const QString& conversation,
              const e2ee::Message* parsed = nullptr);

/// What a row of store::Origin::RoomNotice holds: an entry's kind, time, text, subjects and lifetime.
QByteArray encodeRoomNotice(const Entry& notice);

DeliveryState toDeliveryState(store::Progress progress);

/// By Entry::id, as typed. Fails with UnknownMessage.
Result<Entry> findEntry(store::Transaction<store::ConversationStore, store::MessageStore> tx,
                        const Context& context, const QString& id);

} // namespace sotto::core
