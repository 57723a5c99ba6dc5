// What Dispatcher does with each kind of message that belongs to no conversation.

#include "client/core/inbound/dispatcher.h"

namespace sotto::core {
namespace {

/// What depends on an earlier message that has not come goes unconfirmed, and so comes again after that one.
Verdict storedIf(bool isTaken) {
    return isTaken ? Verdict::Stored : Verdict::None;
}

} // namespace

Verdict Dispatcher::take(Tx tx, const Incoming& incoming, const e2ee::ReceiptBody& receipt) {
    m_to.repair.resendOvertaken(tx, incoming.sender(), m_to.receipts.take(tx, incoming, receipt));
    return Verdict::None;
}

Verdict Dispatcher::take(Tx /*tx*/, const Incoming& /*incoming*/, const e2ee::ReminderBody& /*body*/) {
    return Verdict::Stored;
}

Verdict Dispatcher::take(Tx tx, const Incoming& incoming, const e2ee::ResendBody& missing) {
    m_to.repair.resend(tx, incoming.sender(), missing, incoming.channel);
    // It could not read this device, which may be the one that was put back.
    if (missing.broken && missing.to > 0)
        m_to.catchUp.noteSignOfLoss(tx);
    // It lacks how the channel began, so it may have been put back to before the two met.
    if (missing.from == 0 && incoming.author.relation == store::Relation::Accepted)
        m_to.catchUp.tellContact(tx, incoming.author, incoming.device);
    return Verdict::Stored;
}

Verdict Dispatcher::take(Tx tx, const Incoming& incoming, const e2ee::StateQuestionBody& /*body*/) {
    if (incoming.message.group && !groupOf(tx, incoming))
        return park(tx, incoming, incoming.message.group->id);
    m_to.catchUp.answer(tx, incoming);
    return Verdict::Stored;
}

Verdict Dispatcher::take(Tx tx, const Incoming& incoming, const e2ee::StateBody& state) {
    if (incoming.message.group && !groupOf(tx, incoming))
        return park(tx, incoming, incoming.message.group->id);
    m_to.catchUp.take(tx, incoming, state);
    return Verdict::Stored;
}

Verdict Dispatcher::take(Tx tx, const Incoming& incoming, const e2ee::GroupChangesBody& changes) {
    takeGroupChanges(tx, incoming, changes);
    return Verdict::Stored;
}

Verdict Dispatcher::take(Tx tx, const Incoming& incoming, const e2ee::GroupQuestionBody& question) {
    m_to.briefing.answer(tx, incoming, question);
    return Verdict::Stored;
}

Verdict Dispatcher::take(Tx tx, const Incoming& incoming, const e2ee::RoomKeysBody& keys) {
    return m_to.roomKeys.take(tx, keys) ? Verdict::Stored : park(tx, incoming, keys.room, false);
}

Verdict Dispatcher::take(Tx tx, const Incoming& incoming, const e2ee::RoomKeyQuestionBody& question) {
    if (m_to.roomKeys.answer(tx, incoming, question) ||
        tx.groups().hasParked(question.room, incoming.author.id))
        return Verdict::Stored;
    return park(tx, incoming, question.room, false);
}

Verdict Dispatcher::take(Tx tx, const Incoming& /*incoming*/, const e2ee::OptionsBody& options) {
    m_to.settings.take(tx, options);
    return Verdict::Stored;
}

Verdict Dispatcher::take(Tx tx, const Incoming& /*incoming*/, const e2ee::ForgetBody& body) {
    m_to.forgetting.take(tx, body);
    return Verdict::Stored;
}

Verdict Dispatcher::take(Tx tx, const Incoming& /*incoming*/, const e2ee::ClearBody& body) {
    m_to.forgetting.take(tx, body);
    return Verdict::Stored;
}

Verdict Dispatcher::take(Tx tx, const Incoming& incoming, const e2ee::MovedBody& moved) {
    m_to.repair.askForTail(tx, incoming.sender(), moved);
    return Verdict::None;
}

Verdict Dispatcher::take(Tx tx, const Incoming& incoming, const e2ee::LostBody& lost) {
    const e2ee::LostBody rest = m_to.gaps.take(tx, incoming, lost);
    // Each waits alone, so that the limit on what waits counts it.
    for (const e2ee::LostBody::Lost& early : rest.messages) {
        const e2ee::Message notice{incoming.message.id, 0, incoming.message.time, e2ee::LostBody{{early}}};
        const QByteArray json = notice.toJson();
        if (!protocol::isRoomId(early.group.value()) &&
            park(tx, {incoming.author, incoming.device, notice, json}, early.group.value()) == Verdict::None)
            return Verdict::None;
    }
    // It may bear the id of a row that has disappeared, which must not pass for delivered.
    return Verdict::Kept;
}

Verdict Dispatcher::take(Tx tx, const Incoming& incoming, const e2ee::ReadBody& read) {
    m_to.receipts.take(tx, incoming, read);
    return Verdict::Stored;
}

Verdict Dispatcher::take(Tx tx, const Incoming& incoming, const e2ee::CardBody& card) {
    m_to.personas.take(tx, incoming.author, card);
    return Verdict::Stored;
}

Verdict Dispatcher::take(Tx tx, const Incoming& /*incoming*/, const e2ee::ContactBody& contact) {
    const auto peer = m_to.pinning.takeShared(tx, contact);
    if (peer && contact.relation)
        m_to.admission.takeRelation(tx, *peer, static_cast<store::Relation>(*contact.relation));
    if (peer && contact.card)
        m_to.personas.take(tx, tx.peers().get(peer->id), *contact.card);
    return Verdict::Stored;
}

Verdict Dispatcher::take(Tx tx, const Incoming& incoming, const e2ee::GroupJoinBody& body) {
    auto group = GroupView::find(tx, body.group);
    if (!group || !group->isOpen())
        return park(tx, incoming, body.group);
    const bool wasInvited = group->membership == Membership::Invited;
    join(tx, *group);
    // The sibling may have held what never came here, and a held row is in no inventory.
    if (wasInvited && !group->room)
        m_to.siblings.askAbout(tx, incoming.sender(), *group);
    return Verdict::Stored;
}

Verdict Dispatcher::take(Tx tx, const Incoming& /*incoming*/, const e2ee::PrivacyBody& privacy) {
    m_to.personas.take(tx, privacy);
    return Verdict::Stored;
}

Verdict Dispatcher::take(Tx tx, const Incoming& incoming, const e2ee::DeviceNameBody& name) {
    m_to.deviceNames.take(tx, incoming.device, name);
    return Verdict::Stored;
}

Verdict Dispatcher::take(Tx tx, const Incoming& incoming, const e2ee::CatchUpBody& question) {
    m_to.standby.takeOver(tx, incoming.device);
    m_to.forgetting.repeat(tx, incoming.sender());
    m_to.siblings.answer(tx, incoming.device, question);
    return Verdict::Stored;
}

Verdict Dispatcher::take(Tx tx, const Incoming& incoming, const e2ee::InventoryBody& inventory) {
    m_to.siblings.answer(tx, incoming.device, inventory);
    return Verdict::Stored;
}

Verdict Dispatcher::take(Tx tx, const Incoming& incoming, const e2ee::RowCopyBody& row) {
    const bool needsStandby = row.awaited && !m_to.timeline.hasSeen(tx, incoming.author, row.row.id);
    const auto amendedIn = m_to.siblings.holdsAmendmentsFor(tx, row);
    const bool isTaken = m_to.copies.take(tx, row);
    // No inventory has listed those, so the sibling may lack them.
    if (amendedIn)
        m_to.siblings.askAbout(tx, *amendedIn, row.lamport);
    if (needsStandby)
        m_to.standby.watch(tx, incoming.device, row);
    return storedIf(isTaken);
}

Verdict Dispatcher::take(Tx tx, const Incoming& /*incoming*/, const e2ee::AmendmentCopyBody& amendment) {
    return storedIf(m_to.copies.take(tx, amendment));
}

Verdict Dispatcher::take(Tx tx, const Incoming& /*incoming*/, const e2ee::UndeliveredBody& undelivered) {
    return storedIf(m_to.standby.take(tx, undelivered));
}

} // namespace sotto::core
