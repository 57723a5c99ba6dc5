#pragma once

#include "client/core/changes.h"
#include "client/core/context.h"
#include "client/e2ee/message.h"

namespace sotto::core {

/// Puts rows into conversations, in their order, and announces them. Every function runs inside a
/// transaction.
class Timeline {
public:
    Timeline(const Context& context, Changes& changes) : m_context(context), m_changes(changes) {}

    store::StoredMessage addSent(const store::Peer& to, e2ee::MessageBody body);

    bool has(const store::Peer& author, const e2ee::MessageId& id);
    void addReceived(const store::Peer& from, const e2ee::Message& message, ByteView json);
    /// Keeps it out of sight until release().
    void hold(const store::Peer& from, const e2ee::Message& message, ByteView json);
    void release(const store::Peer& from);

    void addKeyChange(const store::Peer& candidate);
    void addLost(const store::Peer& from, const e2ee::LostBody::Lost& lost);

    void raiseProgress(const store::Delivery& delivery, store::Progress progress);

private:
    /// A row for a message by `author`, at its place in the conversation with them, and not stored yet.
    store::StoredMessage incoming(const store::Peer& author, const e2ee::Message& message, ByteView json,
                                  store::Origin origin);
    void show(store::StoredMessage& row, const QString& conversation);

    const Context& m_context;
    Changes& m_changes;
};

Entry toEntry(const store::StoredMessage& stored, const QString& conversation);

} // namespace sotto::core
