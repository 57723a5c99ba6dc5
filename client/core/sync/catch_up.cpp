#include "client/core/sync/catch_up.h"

#include "client/core/model/limits.h"

namespace sotto::core {
namespace {

constexpr QLatin1StringView QuestionsDueSetting("questions due");

/// The conversations in which there is someone to ask.
std::vector<Audience> liveAudiences(store::Transaction<store::ConversationStore, store::PeerStore> tx,
                                    const Context& context) {
    std::vector<Audience> audiences;
    for (const store::Conversation& conversation : tx.conversations().all()) {
        if (auto group = GroupView::named(tx, conversation.name); group && group->isOpen() && !group->room) {
            if (Audience audience{conversation, std::nullopt, std::move(*group)};
                audience.hasOtherMember(tx, context))
                audiences.push_back(std::move(audience));
        } else if (auto peer = tx.peers().find(conversation.name, store::Standing::Pinned);
                   peer && !peer->blocked && !peer->gone &&
                   (peer->relation == store::Relation::Accepted ||
                    peer->relation == store::Relation::Requested)) {
            audiences.push_back({conversation, std::move(peer), std::nullopt});
        }
    }
    return audiences;
}

} // namespace

CatchUp::CatchUp(const Context& context, Outbox& outbox, Timeline& timeline, Admission& admission,
                 GroupBriefing& briefing, Standby& standby, Changes& changes)
    : m_context(context), m_outbox(outbox), m_timeline(timeline), m_admission(admission),
      m_briefing(briefing), m_standby(standby), m_changes(changes) {}

void CatchUp::noteRestore(Tx tx, const Context& context) {
    for (const Audience& audience : liveAudiences(tx, context))
        tx.outdated().add(audience.conversation.id, audience.conversation.lamport);
    askAtNextLogin(tx);
}

void CatchUp::askAtNextLogin(Tx tx) {
    tx.settings().set(QuestionsDueSetting, "yes");
}

bool CatchUp::askIfDue(Tx tx) {
    if (tx.settings().get(QuestionsDueSetting).size() == 0)
        return false;
    tx.settings().set(QuestionsDueSetting, {});
    for (const Audience& audience : liveAudiences(tx, m_context)) {
        if (tx.outdated().since(audience.conversation.id))
            ask(tx, audience);
    }
    return true;
}

void CatchUp::doubtAll(Tx tx) {
    for (const Audience& audience : liveAudiences(tx, m_context)) {
        tx.outdated().add(audience.conversation.id, audience.conversation.lamport);
        // What the user writes now comes after what they wrote and read before the copy was put back.
        tx.conversations().advance(audience.conversation.id,
                                   audience.conversation.lamport + RestoreLamportLeap, 0);
        ask(tx, audience);
    }
}

void CatchUp::warnSiblings(Tx tx) {
    m_outbox.send(tx, m_context.self(tx), e2ee::StateQuestionBody{});
}

void CatchUp::doubtAllWith(Tx tx, const store::Peer& sender) {
    noteSignOfLoss(tx);
    for (const Audience& audience : liveAudiences(tx, m_context)) {
        const bool isShared =
            audience.group ? audience.group->seatOf(sender.account) != nullptr
                           : audience.peer->id == sender.id || sender.standing == store::Standing::Self;
        if (isShared && tx.outdated().add(audience.conversation.id, audience.conversation.lamport))
            ask(tx, audience);
    }
}

void CatchUp::ask(Tx tx, const Audience& audience) {
    e2ee::Message question = m_outbox.compose(e2ee::StateQuestionBody{});
    if (audience.group) {
        question.group = audience.group->reference();
        for (const store::Peer& reader : audience.readers(tx, m_context))
            m_asked[audience.conversation.id].insert(reader.id);
        m_changes.noteGroup(tx, audience.conversation.name);
        const auto isLost = [&](const e2ee::ChangeId& head) {
            return !tx.groups().hasChange(audience.conversation.id, head);
        };
        // Damage has cut its history short, and the heads would claim that it is all here.
        if (std::ranges::any_of(audience.group->heads, isLost))
            m_outbox.send(
                tx, {m_outbox.parcel(tx, m_outbox.compose(m_briefing.question(tx, audience.group->id)))},
                audience.readers(tx, m_context));
    }
    m_outbox.send(tx, {m_outbox.parcel(tx, question)},
                  audience.group ? audience.readers(tx, m_context) : std::vector{*audience.peer});
}

void CatchUp::answer(Tx tx, const Incoming& question) {
    const auto& reference = question.message.group;
    auto group = reference ? GroupView::find(tx, reference->id) : std::nullopt;
    const bool isFellowMember = group && group->isOpen() && group->seatOf(question.author.account) != nullptr;
    // Whoever asks may have lost their record of what they sent.
    if (question.isOwn() ? !reference
                         : isFellowMember || question.author.relation == store::Relation::Accepted)
        noteSignOfLoss(tx);
    if (!reference) {
        tellContact(tx, question.author, question.device);
        return;
    }
    m_briefing.correct(tx, question, store::soundValue(group));
    // Another member answers even in doubt, or two who wait for each other would wait for good.
    if (isFellowMember && !(question.isOwn() && group->isCatchingUp(tx)))
        tellState(tx, question.sender(), Audience::of(tx, std::move(*group)));
}

void CatchUp::tellContact(Tx tx, const store::Peer& peer, protocol::DeviceId device) {
    if (peer.standing == store::Standing::Pinned && !peer.blocked && peer.relation != store::Relation::None)
        tellState(tx, {peer.id, device}, Audience::of(tx, peer));
}

void CatchUp::tellAll(Tx tx, const store::Peer& peer) {
    const store::PeerDevice restored{peer.id, peer.devices.primary};
    tellContact(tx, peer, restored.device);
    for (const store::Conversation& conversation : tx.conversations().all()) {
        auto group = GroupView::named(tx, conversation.name);
        if (!group || !group->isOpen() || group->room || group->seatOf(peer.account) == nullptr)
            continue;
        m_briefing.tellChanges(tx, peer, restored.device, *group);
        tellState(tx, restored, {conversation, std::nullopt, std::move(*group)});
    }
}

void CatchUp::correctTimer(Tx tx, const Incoming& post, const Audience& audience) {
    const e2ee::Message& message = post.message;
    const bool hasMissedIt = audience.conversation.timer > 0s && message.lifetime == 0s && !message.unsure &&
                             audience.lamportBase() + message.lamport > audience.conversation.timerSetAt;
    if (hasMissedIt && !post.isOwn() && post.author.devices.primary > 1)
        tellState(tx, post.sender(), audience);
}

void CatchUp::tellState(Tx tx, const store::PeerDevice& to, const Audience& audience) {
    const store::Relation relation = audience.peer ? audience.peer->relation : store::Relation::None;
    e2ee::StateBody state{audience.conversation.timer,
                          std::max<qint64>(audience.conversation.timerSetAt - audience.lamportBase(), 0),
                          relation == store::Relation::Accepted, relation == store::Relation::Requested,
                          relation == store::Relation::DeclinedByUs};
    e2ee::Message message = m_outbox.compose(state);
    if (audience.group)
        message.group = audience.group->reference();
    m_outbox.answer(tx, to, "state of " + audience.conversation.name.toUtf8(),
                    {m_outbox.parcel(tx, message)});
}

void CatchUp::take(Tx tx, const Incoming& incoming, const e2ee::StateBody& state) {
    std::optional<Audience> audience;
    if (const auto& reference = incoming.message.group) {
        GroupView group = store::soundValue(GroupView::find(tx, reference->id));
        if (group.isOpen() && group.seatOf(incoming.author.account) != nullptr)
            audience = Audience::of(tx, std::move(group));
    } else if (incoming.author.standing == store::Standing::Pinned && !incoming.author.blocked) {
        m_admission.takeState(tx, incoming.author, state);
        audience = Audience::of(tx, incoming.author);
    }
    if (audience) {
        adoptTimer(tx, *audience, state);
        settle(tx, *audience);
    }
}

/// Nobody is known to have set it, so it is taken only where this device may have missed that row.
void CatchUp::adoptTimer(Tx tx, const Audience& audience, const e2ee::StateBody& state) {
    const store::Conversation conversation = tx.conversations().get(audience.conversation.id);
    const bool wasRestored = m_context.self(tx).devices.primary > 1;
    if (tx.outdated().since(conversation.id) || (wasRestored && conversation.timerSetAt == 0))
        m_timeline.learnTimer(tx, audience, state.timer, state.timerSetAt);
}

void CatchUp::review(Tx tx, const e2ee::GroupId& id) {
    auto group = GroupView::find(tx, id);
    // What waited for the group's state is refused by its readers, and then shows as failed.
    if (group && !group->isOpen())
        m_standby.takeOver(tx);
    if (!group || !group->isCatchingUp(tx))
        return;
    const Audience audience = Audience::of(tx, std::move(*group));
    const QSet<qint64> asked = m_asked.value(audience.conversation.id);
    if (!audience.hasOtherMember(tx, m_context))
        settle(tx, audience);
    else if (std::ranges::any_of(audience.readers(tx, m_context),
                                 [&](const store::Peer& reader) { return !asked.contains(reader.id); }))
        ask(tx, audience);
}

void CatchUp::settle(Tx tx, const Audience& audience) {
    const auto since = tx.outdated().since(audience.conversation.id);
    if (!since)
        return;
    tx.outdated().remove(audience.conversation.id);
    const store::Conversation conversation = tx.conversations().get(audience.conversation.id);
    applyTimerSince(tx, conversation, *since);
    if (!audience.group)
        return;
    m_standby.takeOver(tx);
    for (store::Delivery& parcel : tx.deliveries().deferred(conversation.id))
        sendDeferred(tx, audience, std::move(parcel));
    m_changes.noteGroup(tx, conversation.name);
}

/// Their readers apply the timer by themselves, since these messages say that their author was unsure.
void CatchUp::applyTimerSince(Tx tx, const store::Conversation& conversation, qint64 lamport) {
    store::MessageStore messages = tx.messages();
    for (store::StoredMessages page;
         conversation.timer > 0s && !(page = messages.after(conversation.id, lamport, MaxPage)).empty();) {
        for (const store::StoredMessage& row : page) {
            lamport = std::max(lamport, row.lamport);
            const auto message =
                row.origin == store::Origin::Sent ? e2ee::Message::fromJson(row.json) : std::nullopt;
            const std::chrono::seconds lifetime = shorterLifetime(row.lifetime, conversation.timer);
            if (!message || !message->unsure || lifetime == row.lifetime)
                continue;
            const bool hasLeft = row.progress != store::Progress::Sending;
            messages.setLifetime(row.row, lifetime,
                                 hasLeft ? m_context.clock.now() + lifetime : WallTime::zero());
            m_timeline.refresh(tx, row.row);
        }
    }
}

void CatchUp::sendDeferred(Tx tx, const Audience& audience, store::Delivery parcel) {
    store::MessageStore messages = tx.messages();
    tx.deliveries().remove(parcel.id);
    auto row = parcel.message != 0 ? messages.find(parcel.tag) : std::nullopt;
    auto message = e2ee::Message::fromJson(row ? row->json : parcel.json);
    if (!message)
        return;
    // All for whom it was written have gone meanwhile.
    if (row && !audience.hasOtherMember(tx, m_context)) {
        m_timeline.raiseProgress(tx, row->row, store::Progress::Failed);
        return;
    }
    message->group = audience.group->reference();
    Audience readers = audience;
    if (row) {
        message->lifetime = row->lifetime;
        message->unsure = false;
        row->json = message->toJson();
        messages.replaceContent(*row);
    } else {
        parcel.json = message->toJson();
        readers.narrowFor(tx, m_context, *message);
    }
    m_outbox.send(tx, {parcel}, readers.addressees(tx, m_context));
}

} // namespace sotto::core
