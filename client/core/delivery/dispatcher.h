#pragma once

#include "client/core/call_signals.h"
#include "client/core/chat/key_pinning.h"
#include "client/core/delivery/gaps.h"
#include "client/core/delivery/repair.h"
#include "client/core/sync/catch_up.h"
#include "client/core/sync/sibling_copies.h"
#include "client/core/sync/standby.h"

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
        Gaps& gaps;
        Cards& cards;
        KeyPinning& pinning;
        GroupSync& groups;
        CallSignals& calls;
        CatchUp& catchUp;
        Standby& standby;
        SiblingSource& siblings;
        SiblingCopies& copies;
        DeviceNames& deviceNames;
    };

    Dispatcher(const Context& context, const Managers& managers) : m_context(context), m_to(managers) {}

    /// Returns what to tell its author.
    Verdict dispatch(const Incoming& incoming);

private:
    Verdict route(const Incoming& incoming);
    // Each returns nothing for a type that is not its own.
    std::optional<Verdict> fromAnyone(const Incoming& incoming);
    std::optional<Verdict> aboutAccounts(const Incoming& incoming);
    std::optional<Verdict> fromSibling(const Incoming& incoming);

    Verdict aboutState(const Incoming& incoming);
    Verdict intoConversation(const Incoming& incoming);
    Verdict negotiate(const Incoming& incoming);
    Verdict deposit(const Incoming& incoming, const Placement& placement);
    void takeContact(const e2ee::ContactBody& contact);
    void takeGroupChanges(const Incoming& incoming, const e2ee::GroupChangesBody& changes);
    void dispatchParked(const e2ee::GroupId& group);
    /// What `author` wrote there builds on changes that no member vouches for.
    void refuseParked(const GroupView& group, const store::Peer& author);
    Verdict refuse(const Incoming& incoming, const GroupView& group);
    /// For a row that has been taken.
    Verdict verdictOf(const Incoming& incoming);

    /// The group that a message is for, if all the heads that it names are known here.
    std::optional<GroupView> groupOf(const e2ee::Message& message);
    /// Keeps a message until its group's history has caught up with it, and asks its sender for that.
    Verdict park(const Incoming& incoming, const e2ee::GroupId& group);

    const Context& m_context;
    Managers m_to;
};

} // namespace sotto::core
