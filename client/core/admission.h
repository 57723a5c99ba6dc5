#pragma once

#include "client/core/outbox.h"

namespace sotto::core {

/// Decides what an incoming row may do, by how the user stands to its author: show, wait unseen for an
/// acceptance, or be dropped. Requests and replies change that standing. It runs inside a transaction.
class Admission {
public:
    Admission(const Context& context, Outbox& outbox, Timeline& timeline);

    /// Returns false if the message was dropped, and so must not be confirmed.
    bool admit(store::Peer author, const e2ee::Message& message, ByteView json);

private:
    bool admitRequest(store::Peer& author, const e2ee::Message& message, ByteView json);
    void admitReply(store::Peer& author, const e2ee::Message& message, ByteView json, bool accepted);
    bool admitOther(store::Peer& author, const e2ee::Message& message, ByteView json);
    void inferRequest(store::Peer& author);
    void relate(store::Peer& author, store::Relation relation);

    const Context& m_context;
    Outbox& m_outbox;
    Timeline& m_timeline;
};

} // namespace sotto::core
