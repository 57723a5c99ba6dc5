#include "client/core/chat/admission.h"

#include "client/core/model/limits.h"
#include "client/core/model/peers.h"

namespace sotto::core {

using store::Peer;
using store::Relation;

Admission::Admission(const Context& context, Composer& composer, Timeline& timeline,
                     PersonaExchange& personas, Changes& changes)
    : m_context(context), m_composer(composer), m_timeline(timeline), m_personas(personas),
      m_changes(changes) {}

std::optional<Placement> Admission::placeDirect(Tx tx, const Incoming& incoming) {
    if (incoming.isOwn()) {
        const auto peer = incoming.message.to ? tx.peers().find(*incoming.message.to) : std::nullopt;
        if (!peer || peer->standing == store::Standing::Unresolved)
            return std::nullopt;
        return Placement{Audience::of(tx, *peer)};
    }

    Peer author = incoming.author;
    // Only someone who has accepted can write, so their answer has been lost or is yet to come.
    if (author.relation == Relation::Requested && author.standing == store::Standing::Pinned &&
        incoming.message.lamport > 0)
        relate(tx, author, Relation::Accepted);
    if (author.relation == Relation::Accepted && author.standing == store::Standing::Pinned)
        return Placement{Audience::of(tx, author)};
    if (author.relation == Relation::DeclinedByUs)
        return std::nullopt;
    if (incoming.message.lamport > 0)
        inferRequest(tx, author);
    return Placement{Audience::of(tx, author), author.id,
                     tx.messages().heldCount(author.id) >= MaxHeldMessages};
}

std::optional<Placement> Admission::placeInGroup(Tx tx, const Incoming& incoming, GroupView group) {
    if (!group.isOpen() || group.seatOf(incoming.author.account) == nullptr)
        return std::nullopt;
    const store::Holder heldFor = group.membership == Membership::Invited ? group.holder() : 0;
    const bool isFull = heldFor != 0 && tx.messages().heldCount(heldFor) >= MaxHeldGroupMessages;
    return Placement{Audience::of(tx, std::move(group)), heldFor, isFull};
}

bool Admission::refusesTimer(const Incoming& incoming, const GroupView& group) {
    return std::holds_alternative<e2ee::TimerBody>(incoming.message.body) && group.timerForAdmins &&
           !group.isAdmin(incoming.author.account);
}

void Admission::setTimerAgain(Tx tx, const Incoming& incoming, const Audience& audience,
                              bool crossesOwnRule) {
    const GroupView& group = audience.group.value();
    // Members who had not heard of the rule yet have taken it, so the owner sets the timer again, above it.
    // So does the device that made the rule, since the owner's primary may be among them.
    const bool isOwnersPrimary =
        group.owner == m_context.account.address.account && m_context.account.isPrimary();
    if ((isOwnersPrimary || crossesOwnRule) && group.membership == Membership::Member) {
        const store::Conversation& conversation = audience.conversation;
        tx.conversations().advance(
            conversation.id, std::min(incoming.message.lamport, conversation.lamport + MaxLamportLeap), 0);
        m_composer.post(tx, audience,
                        {m_composer.compose(tx, audience, e2ee::TimerBody{conversation.timer})});
    }
}

bool Admission::negotiate(Tx tx, Incoming incoming) {
    if (incoming.isOwn())
        return followOwnDevice(tx, incoming);
    const auto* reply = std::get_if<e2ee::ReplyBody>(&incoming.message.body);
    if (reply == nullptr)
        return takeRequest(tx, incoming);
    takeReply(tx, incoming, reply->accepted);
    return true;
}

bool Admission::takeRequest(Tx tx, Incoming& incoming) {
    Peer& author = incoming.author;
    if (author.relation == Relation::Pending) {
        // Shown at once, a second request would be a way to write to someone who has not accepted the first.
        const auto placement = placeDirect(tx, incoming);
        if (!placement || placement->isFull)
            return false;
        m_timeline.addIncoming(tx, placement->audience, incoming, placement->heldFor);
        return true;
    }

    m_timeline.addIncoming(tx, Audience::of(tx, author), incoming);
    const bool wanted = author.relation == Relation::Requested || author.relation == Relation::Accepted;
    relate(tx, author,
           wanted && author.standing == store::Standing::Pinned ? Relation::Accepted : Relation::Pending);
    if (author.relation == Relation::Accepted) {
        // Both asked, or they have lost our acceptance. All the user's devices answer under one id, in one
        // place.
        const Audience audience = Audience::of(tx, author);
        e2ee::Message reply = m_composer.compose(tx, audience, e2ee::ReplyBody{true});
        reply.id =
            Reader(m_context.crypto.sha256({"Sotto reply", incoming.message.id})).fixed<e2ee::MessageId>();
        reply.lamport = incoming.message.lamport + 1;
        if (!m_timeline.hasSeen(tx, m_context.self(tx), reply.id))
            m_composer.post(tx, audience, {reply});
    }
    return true;
}

void Admission::takeReply(Tx tx, Incoming& incoming, bool accepted) {
    Peer& author = incoming.author;
    const bool asked =
        author.relation == Relation::Requested ||
        (accepted && (author.relation == Relation::DeclinedByThem || author.relation == Relation::Accepted));
    if (asked) {
        m_timeline.addIncoming(tx, Audience::of(tx, author), incoming);
        relate(tx, author, accepted ? Relation::Accepted : Relation::DeclinedByThem);
    } else if (accepted) {
        inferRequest(tx, author);
    }
}

void Admission::takeState(Tx tx, Peer author, const e2ee::StateBody& state) {
    const bool asked = author.relation == Relation::Requested && author.standing == store::Standing::Pinned;
    if (state.accepted && (asked || author.relation == Relation::DeclinedByThem))
        relate(tx, author, Relation::Accepted);
    else if (state.declined && asked)
        relate(tx, author, Relation::DeclinedByThem);
    else if (state.accepted || state.requested)
        inferRequest(tx, author);
}

void Admission::takeRelation(Tx tx, Peer peer, Relation relation) {
    const auto rankOf = [](Relation one) {
        switch (one) {
        case Relation::Accepted: return 3;
        case Relation::DeclinedByUs:
        case Relation::DeclinedByThem: return 2;
        case Relation::Requested:
        case Relation::Pending: return 1;
        default: return 0;
        }
    };
    if (rankOf(relation) > rankOf(peer.relation))
        relate(tx, peer, relation);
}

/// The user asked or answered on another device.
bool Admission::followOwnDevice(Tx tx, const Incoming& incoming) {
    auto placement = placeDirect(tx, incoming);
    if (!placement || placement->audience.peer.value().standing == store::Standing::Self)
        return false;
    m_timeline.addIncoming(tx, placement->audience, incoming);
    Peer& peer = placement->audience.peer.value();
    const auto* reply = std::get_if<e2ee::ReplyBody>(&incoming.message.body);
    if (reply != nullptr ? reply->accepted : peer.relation == Relation::Pending)
        relate(tx, peer, Relation::Accepted);
    else if (peer.relation != Relation::Accepted)
        relate(tx, peer, reply != nullptr ? Relation::DeclinedByUs : Relation::Requested);
    return true;
}

/// Someone writes as a contact would, and this profile, put back from an older copy, knows of no request.
/// The user is asked as if there had been one.
void Admission::inferRequest(Tx tx, Peer author) {
    if (author.relation != Relation::None)
        return;
    const e2ee::Message request{m_context.crypto.randomId<e2ee::MessageId>(), 0, {}, e2ee::RequestBody{}};
    const QByteArray json = request.toJson();
    m_timeline.addIncoming(tx, Audience::of(tx, author), {author, 0, request, json});
    relate(tx, author, Relation::Pending);
}

void Admission::relate(Tx tx, Peer& peer, Relation relation) {
    peers::setRelation(tx, peer, relation);
    m_changes.noteChat(tx, peer.name);
    if (relation == Relation::Accepted) {
        m_timeline.release(tx, peer.id, peer.name);
        m_personas.offer(tx, {peer});
    } else if (relation == Relation::DeclinedByUs) {
        m_timeline.dropHeld(tx, peer.id);
    }
}

} // namespace sotto::core
