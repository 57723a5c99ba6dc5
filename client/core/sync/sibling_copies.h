#pragma once

#include "client/core/chat/amendments.h"

namespace sotto::core {

/// Takes in the rows and amendments that another of the user's devices has copied to this one. That device
/// has checked their authors. Every function runs inside a transaction, and returns false if the copy's
/// conversation is not known here yet.
class SiblingCopies {
public:
    SiblingCopies(const Context& context, Timeline& timeline, Amendments& amendments)
        : m_context(context), m_timeline(timeline), m_amendments(amendments) {}

    bool take(const e2ee::RowCopyBody& copy);
    bool take(const e2ee::AmendmentCopyBody& copy);

private:
    std::optional<Audience> audienceNamed(const QString& conversation);
    void merge(const store::StoredMessage& row, const store::StoredMessage& copy);

    const Context& m_context;
    Timeline& m_timeline;
    Amendments& m_amendments;
};

} // namespace sotto::core
