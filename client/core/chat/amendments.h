#pragma once

#include "client/core/outbound/outbox.h"

namespace sotto::core {

/// Applies edits, deletions, reactions, pins and votes, the user's own and others', in whatever order they
/// and their messages come.
class Amendments {
public:
    using Tx = store::Transaction<store::AmendmentStore, store::MessageStore, store::SearchStore>;

    Amendments(const Context& context, Timeline& timeline, Changes& changes);

    /// How the user's own is kept for sending.
    static Handling handlingOf(Tx tx, const Context& context, const e2ee::Message& message);
    static store::StoredAmendment toStored(const store::Peer& actor, const e2ee::Message& message);

    /// `actor` may write in that conversation. While it `isHeld`, only so many wait for their messages.
    /// Returns whether it was kept.
    bool apply(Tx tx, qint64 conversation, const store::Peer& actor, const e2ee::Message& message,
               bool isHeld);

    bool apply(Tx tx, const store::StoredAmendment& amendment, bool isHeld);
    /// In a room it waits for its message for good, since history is read backwards.
    void applyInRoom(Tx tx, const store::StoredAmendment& amendment, bool isNews);

    /// That person's present one of that kind.
    std::optional<store::StoredAmendment> find(Tx tx, const store::Tag& target, qint64 conversation,
                                               store::AmendmentKind kind, const protocol::AccountId& actor);

private:
    bool take(Tx tx, const store::StoredAmendment& amendment, bool isHeld, store::Day waitsFrom,
              bool mayBeNews);
    bool supersedes(Tx tx, const store::StoredAmendment& amendment, const store::Tag& target);

    const Context& m_context;
    Timeline& m_timeline;
    Changes& m_changes;
};

/// Whether every device of a chat applies this kind.
bool isShared(store::AmendmentKind kind);
/// Whether a row of this kind can be edited, deleted or reacted to.
bool canAmend(EntryKind kind, store::AmendmentKind amendment);

} // namespace sotto::core
