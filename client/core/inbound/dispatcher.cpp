#include "client/core/inbound/dispatcher.h"

#include "client/core/model/limits.h"
#include "client/core/model/message_kinds.h"
#include "client/core/rooms/room_calls.h"
#include "client/core/timeline/unknown_messages.h"

namespace sotto::core {
namespace {

bool isRow(const e2ee::Message& message) {
    return message.lamport > 0 && !has(message.body, Amends);
}

bool concernsSiblings(const Incoming& incoming) {
    const auto* card = std::get_if<e2ee::CardBody>(&incoming.message.body);
    return incoming.isOwn() || (card != nullptr && card->revision > incoming.author.cardRevision);
}

/// So it went to all members, and is no answer to this device alone.
bool isSendersOwnChange(const Context& context, const Incoming& incoming,
                        const e2ee::GroupChangesBody& body) {
    if (body.changes.size() != 1)
        return false;
    const auto change = e2ee::GroupChange::parse(context.crypto, body.changes.front());
    return change && change->author == protocol::DeviceAddress{incoming.author.account, incoming.device};
}

/// An archive or a copy has brought it before it had left its writer.
void markSentBySibling(store::Transaction<store::DeliveryStore, store::MessageStore> tx, Timeline& timeline,
                       const Incoming& incoming) {
    const auto row = tx.messages().find(tx.messages().tagOf(incoming.author.account, incoming.message.id));
    if (row && !tx.deliveries().hasUnstored(row->tag))
        timeline.raiseProgress(tx, row->row, store::Progress::Sent);
}

} // namespace

template <typename Body>
Verdict Dispatcher::route(Tx tx, const Incoming& incoming, const Body& body) {
    constexpr Route Way = kindOf<Body>().route;
    if (Way != Route::Anyone && incoming.author.blocked) {
        if (incoming.message.lamport > 0)
            m_to.timeline.refuse(tx, incoming.author, incoming.message.id);
        return Verdict::None;
    }
    // A device that its account has dropped may be a thief's. What it wrote before still shows, and it
    // decides nothing.
    constexpr bool Decides = Way == Route::Sibling || std::is_same_v<Body, e2ee::GroupChangesBody> ||
                             std::is_same_v<Body, e2ee::StateBody> || std::is_same_v<Body, e2ee::CardBody> ||
                             std::is_same_v<Body, e2ee::RoomKeyQuestionBody>;
    bool hasNoSay = incoming.isShutOut();
    // If the server took a handover in time, it takes no other in its place. And nobody else may tell of a
    // group that someone brought the user into before they were removed.
    if constexpr (std::is_same_v<Body, e2ee::GroupChangesBody>)
        hasNoSay =
            hasNoSay && !m_to.groups.pursueHandover(tx, body) &&
            (!incoming.author.gone || GroupView::find(tx, body.group).value_or(GroupView()).membership);
    if (Decides && hasNoSay)
        return Verdict::None;
    if constexpr (Way == Route::Conversation) {
        return intoConversation(tx, incoming);
    } else {
        // From anyone else it is as a kind that is unknown here.
        if (Way == Route::Sibling && !incoming.isOwn())
            return intoConversation(tx, incoming);
        const Verdict verdict = take(tx, incoming, body);
        if (Way != Route::Anyone && verdict == Verdict::Stored && concernsSiblings(incoming))
            m_to.siblings.forward(tx, incoming);
        return verdict;
    }
}

Verdict Dispatcher::dispatch(Tx tx, const Incoming& incoming) {
    const Verdict verdict =
        std::visit([&](const auto& body) { return route(tx, incoming, body); }, incoming.message.body);
    // Not for someone who is blocked, who would see their file go.
    if (verdict == Verdict::Refused)
        m_to.timeline.releaseFileOf(tx, incoming.message);
    return incoming.author.blocked ? Verdict::None : verdict;
}

Verdict Dispatcher::intoConversation(Tx tx, const Incoming& incoming) {
    const e2ee::Message& message = incoming.message;
    if (message.group && protocol::isRoomId(message.group->id))
        return besideRoom(tx, incoming);
    if (!message.group && incoming.author.standing == store::Standing::Unresolved) {
        Incoming named = incoming;
        return m_to.pinning.nameByAccount(tx, named.author) ? intoConversation(tx, named) : Verdict::Refused;
    }
    if (isRow(message) && m_to.timeline.hasSeen(tx, incoming.author, message.id)) {
        if (incoming.isOwn())
            markSentBySibling(tx, m_to.timeline, incoming);
        return verdictOf(tx, incoming);
    }
    if (std::holds_alternative<e2ee::RequestBody>(message.body) ||
        std::holds_alternative<e2ee::ReplyBody>(message.body))
        return negotiate(tx, incoming);

    if (!message.group) {
        if (const auto placement = m_to.admission.placeDirect(tx, incoming))
            return deposit(tx, incoming, *placement);
        return incoming.isOwn() ? Verdict::None : Verdict::Refused;
    }
    auto group = groupOf(tx, incoming);
    if (!group)
        return park(tx, incoming, message.group->id);
    if (const auto placement = m_to.admission.placeInGroup(tx, incoming, *group)) {
        if (!Admission::refusesTimer(incoming, *group))
            return deposit(tx, incoming, *placement);
        m_to.admission.setTimerAgain(tx, incoming, placement->audience,
                                     m_to.briefing.crossesOwnRestriction(tx, *group, message.group->heads));
        return Verdict::Refused;
    }
    m_to.briefing.correct(tx, incoming, *group);
    return refuse(tx, incoming, *group);
}

Verdict Dispatcher::besideRoom(Tx tx, const Incoming& incoming) {
    const auto* call = std::get_if<e2ee::CallBody>(&incoming.message.body);
    auto room = call != nullptr && incoming.message.lamport == 0
                    ? m_to.rooms.find(tx, incoming.message.group.value().id)
                    : std::nullopt;
    if (!room || room->view.membership != Membership::Member ||
        !room->log->standingOf(incoming.author.account).isIn)
        return Verdict::Refused;
    // Keys are asked for again.
    const auto fields = openCallSignal(*room, incoming.author.account, incoming.message.id, *call);
    if (!fields)
        return Verdict::Stored;
    m_to.noteCall(tx, {room->view.id.toHex(),
                       {incoming.author.account, incoming.device},
                       incoming.author.name,
                       *fields,
                       0,
                       incoming.message.time});
    return Verdict::Stored;
}

Verdict Dispatcher::refuse(Tx tx, const Incoming& incoming, const GroupView& group) {
    if (isRow(incoming.message))
        m_to.gaps.noteOutsider(tx, incoming, group);
    return Verdict::Refused;
}

Verdict Dispatcher::verdictOf(Tx tx, const Incoming& incoming) {
    return m_to.timeline.shows(tx, incoming.author, incoming.message.id) ? Verdict::Stored : Verdict::Kept;
}

Verdict Dispatcher::negotiate(Tx tx, const Incoming& incoming) {
    if (!isRow(incoming.message) || incoming.message.group)
        return Verdict::Refused;
    if (!m_to.admission.negotiate(tx, incoming))
        return incoming.isOwn() ? Verdict::None : Verdict::Refused;
    if (const auto placement = incoming.isOwn() ? m_to.admission.placeDirect(tx, incoming) : std::nullopt)
        m_to.standby.watch(tx, incoming, placement->audience);
    m_to.siblings.forward(tx, incoming);
    return verdictOf(tx, incoming);
}

Verdict Dispatcher::deposit(Tx tx, const Incoming& incoming, const Placement& placement) {
    const e2ee::Message& message = incoming.message;
    const store::Conversation& conversation = placement.audience.conversation;
    qint64 row = 0;
    if (const auto* deletion = std::get_if<e2ee::DeleteBody>(&message.body))
        unknown::erase(tx, incoming.author.id, deletion->target);
    if (has(message.body, Amends)) {
        if (!m_to.amendments.apply(tx, conversation.id, incoming.author, message, placement.heldFor != 0))
            return Verdict::Stored;
    } else if (message.lamport > 0 && placement.isFull) {
        m_to.gaps.noteOverflow(tx, incoming, placement);
        return Verdict::Refused;
    } else if (message.lamport > 0) {
        row = m_to.timeline.addIncoming(tx, placement.audience, incoming, placement.heldFor);
    } else if (has(message.body, Post) ||
               (std::holds_alternative<e2ee::UnknownBody>(message.body) &&
                !unknown::keep(tx, m_context, incoming, placement.audience, placement.heldFor != 0))) {
        // It has no place, and must not pass for delivered.
        return Verdict::Refused;
    }
    if (row != 0 && placement.audience.group && std::holds_alternative<e2ee::TimerBody>(message.body))
        m_to.briefing.passOnTimer(tx, *placement.audience.group, message.group->heads);
    if (row != 0 && placement.heldFor == 0 && has(message.body, Post))
        m_to.catchUp.correctTimer(tx, incoming, placement.audience);
    const auto* call = std::get_if<e2ee::CallBody>(&message.body);
    if (call != nullptr && placement.heldFor == 0)
        m_to.noteCall(tx, {conversation.name,
                           {incoming.author.account, incoming.device},
                           incoming.author.name,
                           call->fields,
                           row,
                           message.time});
    if (incoming.isOwn())
        m_to.standby.watch(tx, incoming, m_to.groups.asWrittenTo(tx, placement.audience, message));
    if (row != 0 || has(message.body, Amends))
        m_to.siblings.forward(tx, incoming);
    return row != 0 && placement.heldFor != 0 ? Verdict::Kept : Verdict::Stored;
}

void Dispatcher::takeGroupChanges(Tx tx, const Incoming& incoming, const e2ee::GroupChangesBody& changes) {
    const GroupSync::Outcome outcome = m_to.groups.take(tx, incoming, changes);
    if (const auto group = outcome.changed ? GroupView::find(tx, changes.group) : std::nullopt) {
        const bool isThisDevices = incoming.isOwn() && incoming.device == m_context.account.address.device;
        if (incoming.isOwn() && !isThisDevices && isSendersOwnChange(m_context, incoming, changes))
            m_to.standby.watch(tx, incoming, Audience::of(tx, *group));
        if (!isThisDevices)
            m_to.siblings.forward(tx, incoming);
        dispatchParked(tx, changes.group);
        m_to.catchUp.review(tx, changes.group);
    }
    if (outcome.incomplete || outcome.waits) {
        park(tx, incoming, changes.group, outcome.incomplete);
        return;
    }
    if (outcome.showsSplit)
        dispatchParked(tx, changes.group);
    const auto group = GroupView::find(tx, changes.group);
    if (!group)
        return;
    refuseParked(tx, *group, incoming.author);
    if (!outcome.lacksTitle || incoming.author.blocked)
        return;
    m_to.outbox.tell(tx, incoming.sender(), m_to.briefing.question(tx, changes.group));
    // The sender gives only the title that counts in its own state.
    if (group->membership == Membership::Member)
        m_to.briefing.askOwner(tx, *group);
}

void Dispatcher::dispatchFormerlyUnknown(Tx tx) {
    for (const store::ParkedMessage& parked : unknown::takeAfterUpgrade(tx, m_context.today()))
        dispatch(tx, {tx.peers().get(parked.from.peer), parked.from.device,
                      store::soundValue(e2ee::Message::fromJson(parked.json)), parked.json});
}

/// Their authors have heard only that they were kept.
void Dispatcher::dispatchParked(Tx tx, const e2ee::GroupId& group) {
    std::map<store::PeerId, Verdicts> verdicts;
    for (const store::ParkedMessage& parked : tx.groups().unpark(group)) {
        const Incoming incoming{tx.peers().get(parked.from.peer), parked.from.device,
                                store::soundValue(e2ee::Message::fromJson(parked.json)), parked.json};
        if (const Verdict verdict = dispatch(tx, incoming);
            verdict != Verdict::Kept && isRow(incoming.message))
            verdicts[parked.from.peer].add(incoming.message.id, verdict);
        if (incoming.isOwn())
            m_to.siblings.offerBack(tx, incoming);
    }
    for (auto& [author, all] : verdicts)
        m_to.receipts.confirm(tx, author, std::move(all));
}

void Dispatcher::join(Tx tx, GroupView& group) {
    m_to.groups.join(tx, group);
    dispatchParked(tx, group.id);
}

void Dispatcher::refuseParked(Tx tx, const GroupView& group, const store::Peer& author) {
    if (author.blocked || !group.isOpen() || group.seatOf(author.account) != nullptr)
        return;
    Verdicts verdicts;
    for (const store::ParkedMessage& parked : tx.groups().unpark(group.id, author.id)) {
        const Incoming incoming{author, parked.from.device,
                                store::soundValue(e2ee::Message::fromJson(parked.json)), parked.json};
        if (isRow(incoming.message))
            verdicts.add(incoming.message.id, refuse(tx, incoming, group));
        tx.groups().park(group.id, parked, parked.day);
    }
    m_to.receipts.confirm(tx, author.id, std::move(verdicts));
}

std::optional<GroupView> Dispatcher::groupOf(Tx tx, const Incoming& incoming) {
    auto group = GroupView::find(tx, incoming.message.group->id);
    return group && m_to.groups.knows(tx, *group, incoming) ? group : std::nullopt;
}

Verdict Dispatcher::park(Tx tx, const Incoming& incoming, const e2ee::GroupId& group, bool asks) {
    store::GroupStore groups = tx.groups();
    if (groups.parkedCount(incoming.author.id) - groups.parkedCount(incoming.author.id, unknown::Key) >=
        MaxHeldMessages)
        return Verdict::None;
    // All of the account's devices are asked, since the sending one may be gone before it answers.
    if (asks && !protocol::isRoomId(group) && !incoming.author.blocked &&
        !groups.hasParked(group, incoming.author.id))
        m_to.outbox.send(tx, incoming.author, m_to.briefing.question(tx, group));
    groups.park(group, {incoming.sender(), incoming.json.toByteArray()}, m_context.today());
    return Verdict::Kept;
}

} // namespace sotto::core
