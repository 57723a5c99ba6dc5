#pragma once

#include "client/core/outbound/outbox.h"

namespace sotto::core {

/// Deletes messages on the user's own devices alone, so that no copy, history or backup brings them back.
class Forgetting {
public:
    using Tx = store::Transaction<store::AmendmentStore, store::ConversationStore, store::DeliveryStore,
                                  store::MessageStore, store::RoomStore>;

    Forgetting(const Context& context, Outbox& outbox, Timeline& timeline, Changes& changes)
        : m_context(context), m_outbox(outbox), m_timeline(timeline), m_changes(changes) {}

    /// Fails with UnknownMessage or StillSending.
    Result<> forget(Tx tx, const QList<qint64>& rows);
    /// What has yet to leave stays.
    void clear(Tx tx, const store::Conversation& conversation, bool leavesList);

    // From another of the user's devices.
    void take(Tx tx, const e2ee::ForgetBody& body);
    void take(Tx tx, const e2ee::ClearBody& body);
    /// Tells one that is catching up all of it again.
    void repeat(Tx tx, const store::PeerDevice& to);

private:
    void forget(Tx tx, const e2ee::ForgetBody& body);
    void erase(Tx tx, const store::StoredMessage& row);
    void forEachUpTo(Tx tx, qint64 conversation, qint64 lamport,
                     const std::function<void(const store::StoredMessages&)>& visit);

    const Context& m_context;
    Outbox& m_outbox;
    Timeline& m_timeline;
    Changes& m_changes;
};

} // namespace sotto::core
