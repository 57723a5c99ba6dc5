#pragma once

#include "client/core/chat/amendments.h"

namespace sotto::core {

/// Takes in the rows and amendments that another of the user's devices has copied to this one. That device
/// has checked their authors. Every function returns false if the copy's
/// conversation is not known here yet.
class SiblingCopies {
public:
    using Tx = store::Transaction<store::DeliveryStore, store::MessageStore, store::PeerStore>;

    SiblingCopies(const Context& context, Timeline& timeline, Amendments& amendments)
        : m_context(context), m_timeline(timeline), m_amendments(amendments) {}

    bool take(Tx tx, const e2ee::RowCopyBody& copy);
    bool take(Tx tx, const e2ee::AmendmentCopyBody& copy);

private:
    std::optional<Audience> audienceNamed(Tx tx, const QString& conversation);
    void merge(Tx tx, const store::StoredMessage& row, const store::StoredMessage& copy);

    const Context& m_context;
    Timeline& m_timeline;
    Amendments& m_amendments;
};

} // namespace sotto::core
