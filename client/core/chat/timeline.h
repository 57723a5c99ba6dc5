#pragma once

#include "client/core/changes.h"
#include "client/core/chat/audience.h"

namespace sotto::core {

/// Puts rows into conversations, in their order, takes them out again, and announces both. Every function
/// runs inside a transaction.
class Timeline {
public:
    Timeline(const Context& context, Changes& changes) : m_context(context), m_changes(changes) {}

    struct Added {
        store::StoredMessage row;
        Entry entry;
    };

    /// Gives the message its lamport.
    Added addSent(const Audience& audience, e2ee::Message message);

    bool hasSeen(const store::Peer& author, const e2ee::MessageId& id);
    /// It has been seen, and was neither refused nor has it expired.
    bool holds(const store::Peer& author, const e2ee::MessageId& id);
    /// Keeps a message from ever showing, even if it is sent again.
    void refuse(const store::Peer& author, const e2ee::MessageId& id);
    /// With `heldFor`, it stays out of sight until release(). Returns its row.
    qint64 addIncoming(const Audience& audience, const Incoming& incoming, store::Holder heldFor = 0);
    void release(store::Holder holder, const QString& conversation);

    void addKeyChange(const store::Peer& candidate);
    void addLost(const Audience& audience, const store::Peer& author, const e2ee::LostBody::Lost& lost);
    void addGroupNotice(const Audience& audience, const e2ee::GroupChange& change);
    void removeGroupNotice(const e2ee::GroupChange& change);

    /// Leaves a row that says only that it was deleted.
    void blank(store::StoredMessage row);
    /// Leaves nothing but a tag, by which a late copy is known.
    void expire(const store::StoredMessage& row);
    /// Announces that a row reads differently now.
    void refresh(qint64 row);
    /// Does nothing for row 0.
    void raiseProgress(qint64 row, store::Progress progress);

private:
    /// Not stored yet. `lamport` is as on the wire, or zero for the end of the conversation.
    store::StoredMessage newRow(const Audience& audience, const e2ee::GroupPerson& author, ByteView id,
                                qint64 lamport, store::Origin origin);
    void applyEarlyAmendments(store::StoredMessage& row);
    Entry show(store::StoredMessage& row, const QString& conversation);
    void applyTimer(const store::StoredMessage& row, const Entry& entry);
    /// Erases all that repeats or refers to a row's content.
    void eraseTraces(const store::StoredMessage& row, bool forEveryone);
    void remove(const store::StoredMessage& row);

    const Context& m_context;
    Changes& m_changes;
};

} // namespace sotto::core
