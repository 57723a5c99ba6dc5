#include "client/core/delivery/dispatcher.h"

#include "client/core/limits.h"

namespace sotto::core {

bool Dispatcher::dispatch(const Incoming& incoming) {
    if (const auto confirm = fromAnyone(incoming))
        return *confirm && !incoming.author.blocked;
    if (incoming.author.blocked) {
        if (incoming.message.lamport > 0)
            m_to.timeline.refuse(incoming.author, incoming.message.id);
        return false;
    }
    if (const auto confirm = aboutAccounts(incoming))
        return *confirm;
    return intoConversation(incoming);
}

/// Even a blocked person is a member of their groups, who must get its messages and may change it.
std::optional<bool> Dispatcher::fromAnyone(const Incoming& incoming) {
    const e2ee::MessageBody& body = incoming.message.body;
    if (const auto* receipt = std::get_if<e2ee::ReceiptBody>(&body)) {
        m_to.repair.resendOvertaken(incoming.sender(), m_to.receipts.take(incoming, *receipt));
        return false;
    }
    if (const auto* missing = std::get_if<e2ee::ResendBody>(&body))
        m_to.repair.resend(incoming.sender(), *missing, incoming.channel);
    else if (const auto* changes = std::get_if<e2ee::GroupChangesBody>(&body))
        takeGroupChanges(incoming, *changes);
    else if (const auto* question = std::get_if<e2ee::GroupQuestionBody>(&body))
        m_to.groups.answer(incoming, question->group);
    else
        return std::nullopt;
    return true;
}

std::optional<bool> Dispatcher::aboutAccounts(const Incoming& incoming) {
    const e2ee::MessageBody& body = incoming.message.body;
    if (const auto* moved = std::get_if<e2ee::MovedBody>(&body)) {
        m_to.repair.askForTail(incoming.sender(), *moved);
        return false;
    }
    if (const auto* lost = std::get_if<e2ee::LostBody>(&body)) {
        m_to.repair.showLost(incoming.author, *lost);
    } else if (const auto* read = std::get_if<e2ee::ReadBody>(&body)) {
        m_to.receipts.take(incoming, *read);
    } else if (const auto* card = std::get_if<e2ee::CardBody>(&body)) {
        m_to.cards.take(incoming.author, *card);
    } else if (const auto* contact = std::get_if<e2ee::ContactBody>(&body)) {
        if (incoming.isOwn())
            m_to.pinning.takeShared(*contact);
    } else if (const auto* privacy = std::get_if<e2ee::PrivacyBody>(&body)) {
        if (incoming.isOwn())
            m_to.cards.take(*privacy);
    } else if (const auto* join = std::get_if<e2ee::GroupJoinBody>(&body)) {
        if (!incoming.isOwn())
            return false;
        auto group = GroupView::find(m_context, join->group);
        if (!group || !group->isOpen())
            return park(incoming, join->group);
        m_to.groups.join(*group);
    } else {
        return std::nullopt;
    }
    return true;
}

bool Dispatcher::intoConversation(const Incoming& incoming) {
    const e2ee::Message& message = incoming.message;
    const bool isRow = message.lamport > 0 && !Amendments::isAmendment(message.body);
    if (isRow && m_to.timeline.hasSeen(incoming.author, message.id))
        return m_to.timeline.holds(incoming.author, message.id);
    if (std::holds_alternative<e2ee::RequestBody>(message.body) ||
        std::holds_alternative<e2ee::ReplyBody>(message.body))
        return isRow && !message.group && m_to.admission.negotiate(incoming);

    std::optional<Placement> placement;
    if (message.group) {
        auto group = GroupView::find(m_context, message.group->id);
        if (!group || !m_to.groups.knows(*group, message.group->heads))
            return park(incoming, message.group->id);
        if (!group->isOpen() || group->seatOf(incoming.author.account) == nullptr)
            m_to.groups.correct(incoming, *group);
        placement = m_to.admission.placeInGroup(incoming, std::move(*group));
    } else {
        placement = m_to.admission.placeDirect(incoming);
    }
    if (placement)
        deposit(incoming, *placement);
    return placement.has_value();
}

void Dispatcher::deposit(const Incoming& incoming, const Placement& placement) {
    const e2ee::Message& message = incoming.message;
    const store::Conversation& conversation = placement.audience.conversation;
    if (Amendments::isAmendment(message.body)) {
        m_to.amendments.apply(conversation.id, incoming.author, message, placement.heldFor != 0);
        return;
    }
    const qint64 row =
        message.lamport > 0 ? m_to.timeline.addIncoming(placement.audience, incoming, placement.heldFor) : 0;
    const auto* call = std::get_if<e2ee::CallBody>(&message.body);
    if (call != nullptr && placement.heldFor == 0)
        m_to.calls.note({conversation.name,
                         {incoming.author.account, incoming.device},
                         incoming.author.name,
                         call->fields,
                         row,
                         message.time});
}

void Dispatcher::takeGroupChanges(const Incoming& incoming, const e2ee::GroupChangesBody& changes) {
    const GroupSync::Outcome outcome = m_to.groups.take(incoming.author, changes);
    if (outcome.changed) {
        for (const store::ParkedMessage& parked : m_context.profile.groups().unpark(changes.group)) {
            const store::Peer author = m_context.profile.peers().get(parked.from.peer);
            dispatch({author, parked.from.device, store::soundValue(e2ee::Message::fromJson(parked.json)),
                      parked.json});
        }
    }
    if (outcome.incomplete)
        park(incoming, changes.group);
    else if (outcome.lacksTitle && !incoming.author.blocked)
        m_to.outbox.tell(incoming.sender(), e2ee::GroupQuestionBody{changes.group});
}

bool Dispatcher::park(const Incoming& incoming, const e2ee::GroupId& group) {
    store::GroupStore groups = m_context.profile.groups();
    if (groups.parkedCount(incoming.author.id) >= MaxHeldMessages)
        return false;
    if (!incoming.author.blocked && !groups.hasParked(group, incoming.author.id))
        m_to.outbox.tell(incoming.sender(), e2ee::GroupQuestionBody{group});
    groups.park(group, {incoming.sender(), incoming.json.toByteArray()}, m_context.today());
    return true;
}

} // namespace sotto::core
