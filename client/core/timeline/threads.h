#pragma once

#include "client/core/model/context.h"
#include "client/core/model/types.h"

namespace sotto::core {

/// The row with that id in that conversation.
std::optional<store::StoredMessage> findRoot(store::Transaction<store::MessageStore> tx, qint64 conversation,
                                             const QString& id);
/// Adds to an entry of a group what its thread says of it. Entry::thread is set.
void describeThread(store::Transaction<store::ConversationStore, store::MessageStore, store::ThreadStore> tx,
                    const Context& context, const store::StoredMessage& stored, Entry& entry);
/// Stores the marks by which that entry is found.
void markRow(store::Transaction<store::ThreadStore> tx, const store::StoredMessage& stored,
             const Entry& entry);
/// Never false for a row that has any, and far cheaper than its entry.
bool mayHaveMarks(const store::StoredMessage& stored);
/// The id of the message that it stands under, or nothing.
QString threadOf(const store::StoredMessage& stored);

} // namespace sotto::core
