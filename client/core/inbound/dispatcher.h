#pragma once

#include "client/core/chat/chat_settings.h"
#include "client/core/chat/forgetting.h"
#include "client/core/inbound/gaps.h"
#include "client/core/model/call_signal.h"
#include "client/core/outbound/key_pinning.h"
#include "client/core/outbound/repair.h"
#include "client/core/rooms/room_key_exchange.h"
#include "client/core/sync/catch_up.h"
#include "client/core/sync/sibling_copies.h"
#include "client/core/sync/standby.h"

namespace sotto::core {

/// Hands each authenticated message to the manager for its type, if its author may send such a one.
class Dispatcher {
public:
    using Tx = store::Transaction<store::GroupStore, store::PeerStore>;

    struct Managers {
        Outbox& outbox;
        Timeline& timeline;
        Admission& admission;
        Amendments& amendments;
        Receipts& receipts;
        Repair& repair;
        Gaps& gaps;
        PersonaExchange& personas;
        KeyPinning& pinning;
        GroupSync& groups;
        GroupBriefing& briefing;
        std::function<void(store::Transaction<>, CallSignal)> noteCall;
        CatchUp& catchUp;
        Standby& standby;
        SiblingSource& siblings;
        SiblingCopies& copies;
        DeviceNames& deviceNames;
        ChatSettings& settings;
        Forgetting& forgetting;
        RoomLogs& rooms;
        RoomKeyExchange& roomKeys;
    };

    Dispatcher(const Context& context, const Managers& managers) : m_context(context), m_to(managers) {}

    /// Returns what to tell its author.
    Verdict dispatch(Tx tx, const Incoming& incoming);
    /// What an older version kept since it did not know the kind.
    void dispatchFormerlyUnknown(Tx tx);
    /// What waited for a change of that group, or for the server's word on a handover.
    void dispatchParked(Tx tx, const e2ee::GroupId& group);
    /// Accepts the invitation, and dispatches what waited for that.
    void join(Tx tx, GroupView& group);

private:
    template <typename Body>
    Verdict route(Tx tx, const Incoming& incoming, const Body& body);

    // One for each kind whose route is not Route::Conversation.
    Verdict take(Tx tx, const Incoming& incoming, const e2ee::ReceiptBody& receipt);
    static Verdict take(Tx tx, const Incoming& incoming, const e2ee::ReminderBody& body);
    Verdict take(Tx tx, const Incoming& incoming, const e2ee::ResendBody& missing);
    Verdict take(Tx tx, const Incoming& incoming, const e2ee::StateQuestionBody& body);
    Verdict take(Tx tx, const Incoming& incoming, const e2ee::StateBody& state);
    Verdict take(Tx tx, const Incoming& incoming, const e2ee::GroupChangesBody& changes);
    Verdict take(Tx tx, const Incoming& incoming, const e2ee::GroupQuestionBody& question);
    Verdict take(Tx tx, const Incoming& incoming, const e2ee::MovedBody& moved);
    Verdict take(Tx tx, const Incoming& incoming, const e2ee::LostBody& lost);
    Verdict take(Tx tx, const Incoming& incoming, const e2ee::ReadBody& read);
    Verdict take(Tx tx, const Incoming& incoming, const e2ee::CardBody& card);
    Verdict take(Tx tx, const Incoming& incoming, const e2ee::ContactBody& contact);
    Verdict take(Tx tx, const Incoming& incoming, const e2ee::GroupJoinBody& body);
    Verdict take(Tx tx, const Incoming& incoming, const e2ee::PrivacyBody& privacy);
    Verdict take(Tx tx, const Incoming& incoming, const e2ee::DeviceNameBody& name);
    Verdict take(Tx tx, const Incoming& incoming, const e2ee::CatchUpBody& question);
    Verdict take(Tx tx, const Incoming& incoming, const e2ee::InventoryBody& inventory);
    Verdict take(Tx tx, const Incoming& incoming, const e2ee::RowCopyBody& row);
    Verdict take(Tx tx, const Incoming& incoming, const e2ee::AmendmentCopyBody& amendment);
    Verdict take(Tx tx, const Incoming& incoming, const e2ee::UndeliveredBody& undelivered);
    Verdict take(Tx tx, const Incoming& incoming, const e2ee::RoomKeysBody& keys);
    Verdict take(Tx tx, const Incoming& incoming, const e2ee::RoomKeyQuestionBody& question);
    Verdict take(Tx tx, const Incoming& incoming, const e2ee::OptionsBody& options);
    Verdict take(Tx tx, const Incoming& incoming, const e2ee::ForgetBody& body);
    Verdict take(Tx tx, const Incoming& incoming, const e2ee::ClearBody& body);

    Verdict intoConversation(Tx tx, const Incoming& incoming);
    /// All but the signals of a call come through a room's log.
    Verdict besideRoom(Tx tx, const Incoming& incoming);
    Verdict negotiate(Tx tx, const Incoming& incoming);
    Verdict deposit(Tx tx, const Incoming& incoming, const Placement& placement);
    void takeGroupChanges(Tx tx, const Incoming& incoming, const e2ee::GroupChangesBody& changes);

    /// `author` has shown their changes, and is still no member. What they wrote is kept all the same, in
    /// case a member vouches for those later.
    void refuseParked(Tx tx, const GroupView& group, const store::Peer& author);
    Verdict refuse(Tx tx, const Incoming& incoming, const GroupView& group);
    /// For a row that has been taken.
    Verdict verdictOf(Tx tx, const Incoming& incoming);

    /// The group that a message is for, if the state that it names is known here.
    std::optional<GroupView> groupOf(Tx tx, const Incoming& incoming);
    /// Keeps a message until its group's history has caught up with it, and asks its sender for that.
    Verdict park(Tx tx, const Incoming& incoming, const e2ee::GroupId& group, bool asks = true);

    const Context& m_context;
    Managers m_to;
};

} // namespace sotto::core
