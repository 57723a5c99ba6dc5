#include "client/core/chat/composer.h"

#include "client/core/model/message_kinds.h"
#include "client/core/timeline/unknown_messages.h"

namespace sotto::core {
namespace {

Result<> checkMayWrite(const store::Peer& peer) {
    const auto refusal = [&](ErrorCode code) { return Error{code, peer.name}; };
    if (peer.standing == store::Standing::Self)
        return {};
    if (peer.blocked)
        return refusal(ErrorCode::Blocked);
    if (peer.standing == store::Standing::Candidate)
        return refusal(ErrorCode::KeyChanged);
    if (peer.role == protocol::TeamRole::Removed)
        return refusal(ErrorCode::RemovedFromTeam);
    switch (peer.relation) {
    case store::Relation::Accepted: return {};
    case store::Relation::Requested: return refusal(ErrorCode::AwaitingTheirAnswer);
    case store::Relation::Pending: return refusal(ErrorCode::AwaitingYourAnswer);
    case store::Relation::DeclinedByThem: return refusal(ErrorCode::RequestDeclined);
    default: return refusal(ErrorCode::NotAContact);
    }
}

Result<Audience> unlessBarred(store::Transaction<> tx, Audience audience) {
    if (unknown::barsWriting(tx, audience))
        return ErrorCode::UpdateNeeded;
    return audience;
}

} // namespace

Composer::Composer(const Context& context, Timeline& timeline, Outbox& outbox, PersonaExchange& personas,
                   RoomDrafts& rooms)
    : m_context(context), m_timeline(timeline), m_outbox(outbox), m_personas(personas), m_rooms(rooms) {}

Result<Audience> Composer::audience(Tx tx, const QString& to) {
    if (isGroupId(chatOf(to))) {
        auto group = GroupView::named(tx, chatOf(to));
        if (!group)
            return group.error();
        if (group->membership != Membership::Member)
            return Error{group->isOpen() ? ErrorCode::GroupInvitationOpen : ErrorCode::NotInGroup,
                         group->id.toHex()};
        if (group->isRoomWith(protocol::ArchivedRoom))
            return ErrorCode::RoomArchived;
        Audience members = Audience::of(tx, std::move(*group));
        members.thread = e2ee::MessageId::fromHex(rootOf(to));
        if (!members.thread && !rootOf(to).isEmpty())
            return Error{ErrorCode::UnknownMessage, rootOf(to)};
        return unlessBarred(tx, std::move(members));
    }
    const auto peer = counterpartNamed(tx, m_context, to);
    if (!peer)
        return peer.error();
    if (const auto allowed = checkMayWrite(*peer); !allowed)
        return allowed.error();
    return unlessBarred(tx, Audience::of(tx, *peer));
}

Result<Audience> Composer::presentAudience(Tx tx, const QString& to) {
    auto found = audience(tx, to);
    if (found && found->group && found->group->isCatchingUp(tx))
        return ErrorCode::CatchingUp;
    if (found && found->peer && found->peer->standing == store::Standing::Self)
        return ErrorCode::IsYourself;
    return found;
}

Result<Audience> Composer::audienceOfPosts(Tx tx, const QString& to) {
    auto found = audience(tx, to);
    if (found && found->group && found->group->isRoomWith(protocol::OnlyAdminsPost) &&
        !found->group->isAdmin(m_context.account.address.account))
        return ErrorCode::RoomForAnnouncements;
    return found;
}

Result<> Composer::check(Tx tx, const QString& to) {
    const auto found = audienceOfPosts(tx, to);
    return found ? Result<>() : found.error();
}

Result<Entry> Composer::post(Tx tx, const QString& to, e2ee::MessageBody body, bool isForwarded) {
    const auto found = audienceOfPosts(tx, to);
    if (!found)
        return found.error();
    e2ee::Message message = compose(tx, *found, std::move(body));
    message.forwarded = isForwarded;
    return post(tx, *found, {std::move(message)}).first();
}

e2ee::Message Composer::compose(Tx tx, const Audience& audience, e2ee::MessageBody body) const {
    e2ee::Message message = m_outbox.compose(std::move(body));
    if (has(message.body, Expires)) {
        message.lifetime = audience.conversation.timer;
        message.unsure = tx.outdated().since(audience.conversation.id).has_value();
    }
    if (audience.group)
        message.group = audience.group->reference();
    if (has(message.body, Post))
        message.thread = audience.thread;
    return message;
}

store::Delivery Composer::addressed(const Audience& audience, store::Delivery parcel) {
    parcel.conversation = audience.conversation.id;
    if (audience.peer)
        parcel.counterpart = audience.peer->account;
    return parcel;
}

bool Composer::defer(Tx tx, const Audience& audience, const store::Deliveries& parcels) {
    if (!audience.group || !audience.group->isCatchingUp(tx))
        return false;
    for (const store::Delivery& parcel : parcels)
        tx.deliveries().add(parcel, store::Stage::Deferred);
    return true;
}

QList<Entry> Composer::post(Tx tx, const Audience& audience, std::vector<e2ee::Message> messages) {
    QList<Entry> entries;
    store::Deliveries parcels;
    for (e2ee::Message& message : messages) {
        const RoomDraft draft{RoomEntry::Kind::Post, message.id};
        Timeline::Added added = m_timeline.addSent(tx, audience, std::move(message));
        if (audience.isRoom())
            m_rooms.add(tx, *audience.group, draft, added.row.tag);
        else
            parcels.push_back(addressed(audience, {.tag = added.row.tag, .message = added.row.row}));
        entries.append(std::move(added.entry));
    }
    if (parcels.empty() || defer(tx, audience, parcels))
        return entries;
    const std::vector<store::Peer> readers = audience.addressees(tx, m_context);
    if (!audience.peer || audience.peer->relation == store::Relation::Accepted)
        m_personas.offer(tx, readers);
    m_outbox.send(tx, parcels, readers);
    return entries;
}

void Composer::signal(Tx tx, const Audience& audience, const e2ee::Message& message,
                      const Handling& handling) {
    if (audience.isRoom()) {
        m_rooms.signal(tx, *audience.group, message, handling.subject);
        return;
    }
    const store::Deliveries parcels{addressed(audience, m_outbox.parcel(tx, message, handling))};
    if (!defer(tx, audience, parcels))
        m_outbox.send(tx, parcels, audience.addressees(tx, m_context));
}

void Composer::signal(Tx tx, const Audience& audience, const store::PeerDevice& to,
                      const e2ee::Message& message, const Handling& handling) {
    m_outbox.tell(tx, to, addressed(audience, m_outbox.parcel(tx, message, handling)));
}

} // namespace sotto::core
