#include "client/core/delivery/dispatcher.h"

#include "client/core/limits.h"

namespace sotto::core {
namespace {

bool isRow(const e2ee::Message& message) {
    return message.lamport > 0 && !Amendments::isAmendment(message.body);
}

/// What depends on an earlier message that has not come goes unconfirmed, and so comes again after that one.
Verdict storedIf(bool isTaken) {
    return isTaken ? Verdict::Stored : Verdict::None;
}

/// So it went to all members, and is no answer to this device alone.
bool isSendersOwnChange(const Context& context, const Incoming& incoming,
                        const e2ee::GroupChangesBody& body) {
    if (body.changes.size() != 1)
        return false;
    const auto change = e2ee::GroupChange::parse(context.crypto, body.changes.front());
    return change && change->author == protocol::DeviceAddress{incoming.author.account, incoming.device};
}

} // namespace

Verdict Dispatcher::dispatch(const Incoming& incoming) {
    const Verdict verdict = route(incoming);
    // Not for someone who is blocked, who would see their file go.
    if (verdict == Verdict::Refused)
        m_to.timeline.releaseFileOf(incoming.message);
    return incoming.author.blocked ? Verdict::None : verdict;
}

Verdict Dispatcher::route(const Incoming& incoming) {
    if (const auto verdict = fromAnyone(incoming))
        return *verdict;
    if (incoming.author.blocked) {
        if (incoming.message.lamport > 0)
            m_to.timeline.refuse(incoming.author, incoming.message.id);
        return Verdict::None;
    }
    auto verdict = aboutAccounts(incoming);
    if (!verdict && incoming.isOwn())
        verdict = fromSibling(incoming);
    if (!verdict)
        return intoConversation(incoming);
    const auto* card = std::get_if<e2ee::CardBody>(&incoming.message.body);
    if (verdict == Verdict::Stored &&
        (incoming.isOwn() || (card != nullptr && card->revision > incoming.author.cardRevision)))
        m_to.siblings.forward(incoming);
    return *verdict;
}

/// Even a blocked person is a member of their groups, who must get its messages and may change it.
std::optional<Verdict> Dispatcher::fromAnyone(const Incoming& incoming) {
    const e2ee::MessageBody& body = incoming.message.body;
    if (const auto* receipt = std::get_if<e2ee::ReceiptBody>(&body)) {
        m_to.repair.resendOvertaken(incoming.sender(), m_to.receipts.take(incoming, *receipt));
        return Verdict::None;
    }
    if (std::holds_alternative<e2ee::StateQuestionBody>(body) ||
        std::holds_alternative<e2ee::StateBody>(body))
        return aboutState(incoming);
    if (const auto* missing = std::get_if<e2ee::ResendBody>(&body))
        m_to.repair.resend(incoming.sender(), *missing, incoming.channel);
    else if (const auto* changes = std::get_if<e2ee::GroupChangesBody>(&body))
        takeGroupChanges(incoming, *changes);
    else if (const auto* question = std::get_if<e2ee::GroupQuestionBody>(&body))
        m_to.groups.answer(incoming, question->group);
    else if (!std::holds_alternative<e2ee::ReminderBody>(body))
        return std::nullopt;
    return Verdict::Stored;
}

Verdict Dispatcher::aboutState(const Incoming& incoming) {
    if (incoming.message.group && !groupOf(incoming.message))
        return park(incoming, incoming.message.group->id);
    if (const auto* state = std::get_if<e2ee::StateBody>(&incoming.message.body))
        m_to.catchUp.take(incoming, *state);
    else
        m_to.catchUp.answer(incoming);
    return Verdict::Stored;
}

std::optional<Verdict> Dispatcher::aboutAccounts(const Incoming& incoming) {
    const e2ee::MessageBody& body = incoming.message.body;
    if (const auto* moved = std::get_if<e2ee::MovedBody>(&body)) {
        m_to.repair.askForTail(incoming.sender(), *moved);
        return Verdict::None;
    }
    // It may bear the id of a row that has disappeared, which must not pass for delivered.
    if (const auto* lost = std::get_if<e2ee::LostBody>(&body))
        return m_to.gaps.take(incoming, *lost) ? Verdict::Kept : Verdict::None;

    if (const auto* read = std::get_if<e2ee::ReadBody>(&body))
        m_to.receipts.take(incoming, *read);
    else if (const auto* card = std::get_if<e2ee::CardBody>(&body))
        m_to.cards.take(incoming.author, *card);
    else
        return std::nullopt;
    return Verdict::Stored;
}

std::optional<Verdict> Dispatcher::fromSibling(const Incoming& incoming) {
    const e2ee::MessageBody& body = incoming.message.body;
    if (const auto* row = std::get_if<e2ee::RowCopyBody>(&body))
        return storedIf(m_to.copies.take(*row));
    if (const auto* amendment = std::get_if<e2ee::AmendmentCopyBody>(&body))
        return storedIf(m_to.copies.take(*amendment));
    if (const auto* undelivered = std::get_if<e2ee::UndeliveredBody>(&body))
        return storedIf(m_to.standby.take(*undelivered));

    if (const auto* contact = std::get_if<e2ee::ContactBody>(&body)) {
        takeContact(*contact);
    } else if (const auto* privacy = std::get_if<e2ee::PrivacyBody>(&body)) {
        m_to.cards.take(*privacy);
    } else if (const auto* name = std::get_if<e2ee::DeviceNameBody>(&body)) {
        m_to.deviceNames.take(incoming.device, *name);
    } else if (const auto* question = std::get_if<e2ee::CatchUpBody>(&body)) {
        m_to.standby.takeOver(incoming.device);
        m_to.siblings.answer(incoming.device, *question);
    } else if (const auto* inventory = std::get_if<e2ee::InventoryBody>(&body)) {
        m_to.siblings.answer(incoming.device, *inventory);
    } else if (const auto* join = std::get_if<e2ee::GroupJoinBody>(&body)) {
        auto group = GroupView::find(m_context, join->group);
        if (!group || !group->isOpen())
            return park(incoming, join->group);
        m_to.groups.join(*group);
    } else {
        return std::nullopt;
    }
    return Verdict::Stored;
}

void Dispatcher::takeContact(const e2ee::ContactBody& contact) {
    const auto peer = m_to.pinning.takeShared(contact);
    if (peer && contact.relation)
        m_to.admission.takeRelation(*peer, static_cast<store::Relation>(*contact.relation));
    if (peer && contact.card)
        m_to.cards.take(m_context.profile.peers().get(peer->id), *contact.card);
}

Verdict Dispatcher::intoConversation(const Incoming& incoming) {
    const e2ee::Message& message = incoming.message;
    if (isRow(message) && m_to.timeline.hasSeen(incoming.author, message.id))
        return verdictOf(incoming);
    if (std::holds_alternative<e2ee::RequestBody>(message.body) ||
        std::holds_alternative<e2ee::ReplyBody>(message.body))
        return negotiate(incoming);

    if (!message.group) {
        if (const auto placement = m_to.admission.placeDirect(incoming))
            return deposit(incoming, *placement);
        return incoming.isOwn() ? Verdict::None : Verdict::Refused;
    }
    auto group = groupOf(message);
    if (!group)
        return park(incoming, message.group->id);
    if (const auto placement = m_to.admission.placeInGroup(incoming, *group))
        return deposit(incoming, *placement);
    m_to.groups.correct(incoming, *group);
    return refuse(incoming, *group);
}

Verdict Dispatcher::refuse(const Incoming& incoming, const GroupView& group) {
    if (isRow(incoming.message))
        m_to.gaps.noteOutsider(incoming, group);
    return Verdict::Refused;
}

Verdict Dispatcher::verdictOf(const Incoming& incoming) {
    return m_to.timeline.shows(incoming.author, incoming.message.id) ? Verdict::Stored : Verdict::Kept;
}

Verdict Dispatcher::negotiate(const Incoming& incoming) {
    if (!isRow(incoming.message) || incoming.message.group)
        return Verdict::Refused;
    if (!m_to.admission.negotiate(incoming))
        return incoming.isOwn() ? Verdict::None : Verdict::Refused;
    if (const auto placement = incoming.isOwn() ? m_to.admission.placeDirect(incoming) : std::nullopt)
        m_to.standby.watch(incoming, placement->audience);
    m_to.siblings.forward(incoming);
    return verdictOf(incoming);
}

Verdict Dispatcher::deposit(const Incoming& incoming, const Placement& placement) {
    const e2ee::Message& message = incoming.message;
    const store::Conversation& conversation = placement.audience.conversation;
    qint64 row = 0;
    if (Amendments::isAmendment(message.body)) {
        if (!m_to.amendments.apply(conversation.id, incoming.author, message, placement.heldFor != 0))
            return Verdict::Stored;
    } else if (message.lamport > 0 && placement.isFull) {
        m_to.gaps.noteOverflow(incoming, placement);
        return Verdict::Refused;
    } else if (message.lamport > 0) {
        row = m_to.timeline.addIncoming(placement.audience, incoming, placement.heldFor);
    } else if (std::holds_alternative<e2ee::TextBody>(message.body) ||
               std::holds_alternative<e2ee::FileBody>(message.body)) {
        // It has no place, and must not pass for delivered.
        return Verdict::Refused;
    }
    if (row != 0 && placement.audience.group && std::holds_alternative<e2ee::TimerBody>(message.body))
        m_to.groups.passOnTimer(*placement.audience.group, message.group->heads);
    const auto* call = std::get_if<e2ee::CallBody>(&message.body);
    if (call != nullptr && placement.heldFor == 0)
        m_to.calls.note({conversation.name,
                         {incoming.author.account, incoming.device},
                         incoming.author.name,
                         call->fields,
                         row,
                         message.time});
    if (incoming.isOwn())
        m_to.standby.watch(incoming, placement.audience);
    if (row != 0 || Amendments::isAmendment(message.body))
        m_to.siblings.forward(incoming);
    return row != 0 && placement.heldFor != 0 ? Verdict::Kept : Verdict::Stored;
}

void Dispatcher::takeGroupChanges(const Incoming& incoming, const e2ee::GroupChangesBody& changes) {
    const GroupSync::Outcome outcome = m_to.groups.take(incoming.author, changes);
    const auto group =
        outcome.changed || outcome.doubted ? GroupView::find(m_context, changes.group) : std::nullopt;
    if (group && outcome.changed) {
        if (incoming.isOwn() && isSendersOwnChange(m_context, incoming, changes))
            m_to.standby.watch(incoming, Audience::of(m_context, *group));
        m_to.siblings.forward(incoming);
        dispatchParked(changes.group);
        m_to.catchUp.review(changes.group);
    }
    if (group && outcome.doubted)
        refuseParked(store::soundValue(GroupView::find(m_context, changes.group)), incoming.author);
    if (outcome.incomplete)
        park(incoming, changes.group);
    else if (outcome.lacksTitle && !incoming.author.blocked)
        m_to.outbox.tell(incoming.sender(), e2ee::GroupQuestionBody{changes.group});
}

/// Their authors have heard only that they were kept.
void Dispatcher::dispatchParked(const e2ee::GroupId& group) {
    std::map<store::PeerId, Verdicts> verdicts;
    for (const store::ParkedMessage& parked : m_context.profile.groups().unpark(group)) {
        const Incoming incoming{m_context.profile.peers().get(parked.from.peer), parked.from.device,
                                store::soundValue(e2ee::Message::fromJson(parked.json)), parked.json};
        if (const Verdict verdict = dispatch(incoming); verdict != Verdict::Kept && isRow(incoming.message))
            verdicts[parked.from.peer].add(incoming.message.id, verdict);
    }
    for (auto& [author, all] : verdicts)
        m_to.receipts.confirm(author, std::move(all));
}

void Dispatcher::refuseParked(const GroupView& group, const store::Peer& author) {
    if (author.blocked || group.seatOf(author.account) != nullptr)
        return;
    Verdicts verdicts;
    for (const store::ParkedMessage& parked : m_context.profile.groups().unpark(group.id, author.id)) {
        const Incoming incoming{author, parked.from.device,
                                store::soundValue(e2ee::Message::fromJson(parked.json)), parked.json};
        if (isRow(incoming.message))
            verdicts.add(incoming.message.id, refuse(incoming, group));
    }
    m_to.receipts.confirm(author.id, std::move(verdicts));
}

std::optional<GroupView> Dispatcher::groupOf(const e2ee::Message& message) {
    auto group = GroupView::find(m_context, message.group->id);
    return group && m_to.groups.knows(*group, message.group->heads) ? group : std::nullopt;
}

Verdict Dispatcher::park(const Incoming& incoming, const e2ee::GroupId& group) {
    store::GroupStore groups = m_context.profile.groups();
    if (groups.parkedCount(incoming.author.id) >= MaxHeldMessages)
        return Verdict::None;
    // All of the account's devices are asked, since the sending one may be gone before it answers.
    if (!incoming.author.blocked && !groups.hasParked(group, incoming.author.id))
        m_to.outbox.send(incoming.author, e2ee::GroupQuestionBody{group});
    groups.park(group, {incoming.sender(), incoming.json.toByteArray()}, m_context.today());
    return Verdict::Kept;
}

} // namespace sotto::core
