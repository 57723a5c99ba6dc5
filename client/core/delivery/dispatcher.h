#pragma once

#include "client/core/call_signals.h"
#include "client/core/chat/admission.h"
#include "client/core/chat/amendments.h"
#include "client/core/chat/key_pinning.h"
#include "client/core/delivery/receipts.h"
#include "client/core/delivery/repair.h"
#include "client/core/groups/group_sync.h"

namespace sotto::core {

/// Hands each authenticated message to the manager for its type, if its author may send such a one. It runs
/// inside a transaction.
class Dispatcher {
public:
    struct Managers {
        Outbox& outbox;
        Timeline& timeline;
        Admission& admission;
        Amendments& amendments;
        Receipts& receipts;
        Repair& repair;
        Cards& cards;
        KeyPinning& pinning;
        GroupSync& groups;
        CallSignals& calls;
    };

    Dispatcher(const Context& context, const Managers& managers) : m_context(context), m_to(managers) {}

    /// Returns whether to confirm the message to its author.
    bool dispatch(const Incoming& incoming);

private:
    // Each returns nothing for a type that is not its own.
    std::optional<bool> fromAnyone(const Incoming& incoming);
    std::optional<bool> aboutAccounts(const Incoming& incoming);

    bool intoConversation(const Incoming& incoming);
    void deposit(const Incoming& incoming, const Placement& placement);
    void takeGroupChanges(const Incoming& incoming, const e2ee::GroupChangesBody& changes);
    /// Keeps a message until its group's history has caught up with it, and asks its sender for that.
    bool park(const Incoming& incoming, const e2ee::GroupId& group);

    const Context& m_context;
    Managers m_to;
};

} // namespace sotto::core
