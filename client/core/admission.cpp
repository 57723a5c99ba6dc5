#include "client/core/admission.h"

#include "client/core/limits.h"

namespace sotto::core {

using store::Peer;
using store::Relation;

Admission::Admission(const Context& context, Outbox& outbox, Timeline& timeline)
    : m_context(context), m_outbox(outbox), m_timeline(timeline) {}

bool Admission::admit(Peer author, const e2ee::Message& message, ByteView json) {
    if (m_timeline.has(author, message.id))
        return true;
    if (std::holds_alternative<e2ee::RequestBody>(message.body))
        return admitRequest(author, message, json);
    if (const auto* reply = std::get_if<e2ee::ReplyBody>(&message.body)) {
        admitReply(author, message, json, reply->accepted);
        return true;
    }
    return admitOther(author, message, json);
}

bool Admission::admitRequest(Peer& author, const e2ee::Message& message, ByteView json) {
    // A second request would be a way to write to someone who has not accepted the first.
    if (author.relation == Relation::Pending)
        return admitOther(author, message, json);

    m_timeline.addReceived(author, message, json);
    const bool wanted = author.relation == Relation::Requested || author.relation == Relation::Accepted;
    if (wanted && author.standing == store::Standing::Pinned) {
        // Both asked, or they have lost our acceptance.
        relate(author, Relation::Accepted);
        m_outbox.post(author, {e2ee::ReplyBody{true}});
    } else {
        relate(author, Relation::Pending);
    }
    return true;
}

void Admission::admitReply(Peer& author, const e2ee::Message& message, ByteView json, bool accepted) {
    const bool asked =
        author.relation == Relation::Requested ||
        (accepted && (author.relation == Relation::DeclinedByThem || author.relation == Relation::Accepted));
    if (asked) {
        m_timeline.addReceived(author, message, json);
        relate(author, accepted ? Relation::Accepted : Relation::DeclinedByThem);
    } else if (accepted) {
        inferRequest(author);
    }
}

bool Admission::admitOther(Peer& author, const e2ee::Message& message, ByteView json) {
    if (author.relation == Relation::Accepted && author.standing == store::Standing::Pinned) {
        m_timeline.addReceived(author, message, json);
        return true;
    }
    if (author.relation == Relation::DeclinedByUs ||
        (author.relation != Relation::Requested &&
         m_context.profile.messages().heldCount(author.id) >= MaxHeldMessages))
        return false;
    inferRequest(author);
    m_timeline.hold(author, message, json);
    return true;
}

/// Someone writes as a contact would, and this profile, put back from an older copy, knows of no request.
/// The user is asked as if there had been one.
void Admission::inferRequest(Peer& author) {
    if (author.relation != Relation::None)
        return;
    const e2ee::Message request{m_context.crypto.randomId<e2ee::MessageId>(), 0, {}, e2ee::RequestBody{}};
    m_timeline.addReceived(author, request, request.toJson());
    relate(author, Relation::Pending);
}

void Admission::relate(Peer& author, Relation relation) {
    author.relation = relation;
    m_context.profile.peers().save(author);
    if (relation == Relation::Accepted)
        m_timeline.release(author);
}

} // namespace sotto::core
