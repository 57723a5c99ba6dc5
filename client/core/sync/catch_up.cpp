#include "client/core/sync/catch_up.h"

#include "client/core/limits.h"
#include "client/store/outdated_store.h"

namespace sotto::core {
namespace {

constexpr QLatin1StringView QuestionsDueSetting("questions due");

store::OutdatedStore outdatedOf(const Context& context) {
    return store::OutdatedStore(context.profile.database());
}

bool hasOtherMember(const Context& context, const Audience& audience) {
    return std::ranges::any_of(audience.readers(context), [](const store::Peer& reader) {
        return reader.standing != store::Standing::Self;
    });
}

/// The conversations in which there is someone to ask.
std::vector<Audience> liveAudiences(const Context& context) {
    std::vector<Audience> audiences;
    for (const store::Conversation& conversation : context.profile.conversations().all()) {
        if (auto group = GroupView::named(context, conversation.name); group && group->isOpen()) {
            if (Audience audience{conversation, std::nullopt, std::move(*group)};
                hasOtherMember(context, audience))
                audiences.push_back(std::move(audience));
        } else if (auto peer = context.profile.peers().find(conversation.name, store::Standing::Pinned);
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
                 GroupSync& groups, Standby& standby, Changes& changes)
    : m_context(context), m_outbox(outbox), m_timeline(timeline), m_admission(admission), m_groups(groups),
      m_standby(standby), m_changes(changes) {}

void CatchUp::noteRestore(const Context& context) {
    for (const Audience& audience : liveAudiences(context))
        outdatedOf(context).add(audience.conversation.id, audience.conversation.lamport);
    askAtNextLogin(context);
}

void CatchUp::askAtNextLogin(const Context& context) {
    context.profile.settings().set(QuestionsDueSetting, "yes");
}

bool CatchUp::askIfDue() {
    if (m_context.profile.settings().get(QuestionsDueSetting).size() == 0)
        return false;
    m_context.profile.settings().set(QuestionsDueSetting, {});
    for (const Audience& audience : liveAudiences(m_context)) {
        if (outdatedOf(m_context).since(audience.conversation.id))
            ask(audience);
    }
    return true;
}

void CatchUp::doubtAll() {
    for (const Audience& audience : liveAudiences(m_context)) {
        outdatedOf(m_context).add(audience.conversation.id, audience.conversation.lamport);
        // What the user writes now comes after what they wrote and read before the copy was put back.
        m_context.profile.conversations().advance(audience.conversation.id,
                                                  audience.conversation.lamport + RestoreLamportLeap, 0);
        ask(audience);
    }
}

void CatchUp::doubtAllWith(const store::Peer& sender) {
    noteSignOfLoss();
    for (const Audience& audience : liveAudiences(m_context)) {
        const bool isShared =
            audience.group ? audience.group->seatOf(sender.account) != nullptr
                           : audience.peer->id == sender.id || sender.standing == store::Standing::Self;
        if (isShared && outdatedOf(m_context).add(audience.conversation.id, audience.conversation.lamport))
            ask(audience);
    }
}

void CatchUp::ask(const Audience& audience) {
    e2ee::Message question = m_outbox.compose(e2ee::StateQuestionBody{});
    if (audience.group) {
        question.group = audience.group->reference();
        m_changes.noteGroup(audience.conversation.name);
        const auto isLost = [&](const e2ee::ChangeId& head) {
            return !m_context.profile.groups().hasChange(audience.conversation.id, head);
        };
        // Damage has cut its history short, and the heads would claim that it is all here.
        if (std::ranges::any_of(audience.group->heads, isLost))
            m_outbox.send({m_outbox.parcel(m_outbox.compose(e2ee::GroupQuestionBody{audience.group->id}))},
                          audience.readers(m_context));
    }
    m_outbox.send({m_outbox.parcel(question)},
                  audience.group ? audience.readers(m_context) : std::vector{*audience.peer});
}

void CatchUp::answer(const Incoming& question) {
    // Whoever asks may have lost their record of what they sent.
    if (!question.isOwn() && question.author.relation == store::Relation::Accepted)
        noteSignOfLoss();
    const auto& reference = question.message.group;
    if (!reference) {
        if (question.author.relation != store::Relation::None && !question.author.blocked &&
            question.author.standing == store::Standing::Pinned)
            tellState(question.sender(), Audience::of(m_context, question.author));
        return;
    }
    GroupView group = store::soundValue(GroupView::find(m_context, reference->id));
    m_groups.correct(question, group);
    // Another member answers even in doubt, or two who wait for each other would wait for good.
    if (group.isOpen() && group.seatOf(question.author.account) != nullptr &&
        !(question.isOwn() && group.isCatchingUp(m_context)))
        tellState(question.sender(), Audience::of(m_context, std::move(group)));
}

void CatchUp::tellAll(const store::Peer& peer) {
    const store::PeerDevice restored{peer.id, peer.devices.primary};
    if (peer.standing == store::Standing::Pinned && !peer.blocked && peer.relation != store::Relation::None)
        tellState(restored, Audience::of(m_context, peer));
    for (const store::Conversation& conversation : m_context.profile.conversations().all()) {
        auto group = GroupView::named(m_context, conversation.name);
        if (!group || !group->isOpen() || group->seatOf(peer.account) == nullptr)
            continue;
        m_groups.tellChanges(peer, restored.device, *group);
        tellState(restored, {conversation, std::nullopt, std::move(*group)});
    }
}

void CatchUp::tellState(const store::PeerDevice& to, const Audience& audience) {
    const store::Relation relation = audience.peer ? audience.peer->relation : store::Relation::None;
    e2ee::StateBody state{audience.conversation.timer,
                          std::max<qint64>(audience.conversation.timerSetAt - audience.lamportBase(), 0),
                          relation == store::Relation::Accepted, relation == store::Relation::Requested,
                          relation == store::Relation::DeclinedByUs};
    e2ee::Message message = m_outbox.compose(state);
    if (audience.group)
        message.group = audience.group->reference();
    m_outbox.answer(to, "state of " + audience.conversation.name.toUtf8(), {m_outbox.parcel(message)});
}

void CatchUp::take(const Incoming& incoming, const e2ee::StateBody& state) {
    std::optional<Audience> audience;
    if (const auto& reference = incoming.message.group) {
        GroupView group = store::soundValue(GroupView::find(m_context, reference->id));
        if (group.isOpen() && group.seatOf(incoming.author.account) != nullptr)
            audience = Audience::of(m_context, std::move(group));
    } else if (incoming.author.standing == store::Standing::Pinned && !incoming.author.blocked) {
        m_admission.takeState(incoming.author, state);
        audience = Audience::of(m_context, incoming.author);
    }
    if (audience) {
        adoptTimer(*audience, state);
        settle(*audience);
    }
}

/// Nobody is known to have set it, so it is taken only where this device may have missed that row.
void CatchUp::adoptTimer(const Audience& audience, const e2ee::StateBody& state) {
    const store::Conversation conversation = m_context.profile.conversations().get(audience.conversation.id);
    const bool wasRestored = m_context.account.isPrimary() && m_context.account.address.device > 1;
    if (outdatedOf(m_context).since(conversation.id) || (wasRestored && conversation.timerSetAt == 0))
        m_timeline.learnTimer(audience, state.timer, state.timerSetAt);
}

void CatchUp::review(const e2ee::GroupId& id) {
    auto group = GroupView::find(m_context, id);
    if (!group || !group->isCatchingUp(m_context))
        return;
    if (const Audience audience = Audience::of(m_context, std::move(*group));
        !hasOtherMember(m_context, audience))
        settle(audience);
}

void CatchUp::settle(const Audience& audience) {
    const auto since = outdatedOf(m_context).since(audience.conversation.id);
    if (!since)
        return;
    outdatedOf(m_context).remove(audience.conversation.id);
    const store::Conversation conversation = m_context.profile.conversations().get(audience.conversation.id);
    applyTimerSince(conversation, *since);
    if (!audience.group)
        return;
    m_standby.takeOver();
    for (store::Delivery& parcel : m_context.profile.deliveries().deferred(conversation.id))
        sendDeferred(audience, std::move(parcel));
    m_changes.noteGroup(conversation.name);
}

/// Their readers apply the timer by themselves, since these messages say that their author was unsure.
void CatchUp::applyTimerSince(const store::Conversation& conversation, qint64 lamport) {
    store::MessageStore messages = m_context.profile.messages();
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
            m_timeline.refresh(row.row);
        }
    }
}

void CatchUp::sendDeferred(const Audience& audience, store::Delivery parcel) {
    store::MessageStore messages = m_context.profile.messages();
    m_context.profile.deliveries().remove(parcel.id);
    auto row = parcel.message != 0 ? messages.find(parcel.tag) : std::nullopt;
    auto message = e2ee::Message::fromJson(row ? row->json : parcel.json);
    if (!message)
        return;
    message->group = audience.group->reference();
    Audience readers = audience;
    if (row) {
        message->lifetime = row->lifetime;
        message->unsure = false;
        row->json = message->toJson();
        messages.replaceContent(*row);
    } else {
        parcel.json = message->toJson();
        readers.narrowFor(m_context, *message);
    }
    m_outbox.send({parcel}, readers.readers(m_context));
}

} // namespace sotto::core
