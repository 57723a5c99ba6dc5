#include "client/core/chat/amendments.h"

#include "client/core/chat/entries.h"
#include "client/core/limits.h"

namespace sotto::core {

using store::AmendmentKind;
using store::StoredAmendment;

StoredAmendment Amendments::toStored(const store::Peer& actor, const e2ee::Message& message) {
    // An edit or a deletion can only name a message by its own author.
    StoredAmendment amendment{.targetAuthor = actor.account,
                              .actor = actor.account,
                              .actorName = actor.name,
                              .id = message.id.toByteArray()};
    if (const auto* edit = std::get_if<e2ee::EditBody>(&message.body)) {
        amendment.targetId = edit->target.toByteArray();
        amendment.revision = edit->revision;
        amendment.value = edit->text;
    } else if (const auto* reaction = std::get_if<e2ee::ReactionBody>(&message.body)) {
        amendment.kind = AmendmentKind::Reaction;
        amendment.targetAuthor = reaction->target.author;
        amendment.targetId = reaction->target.id.toByteArray();
        amendment.revision = reaction->revision;
        amendment.value = reaction->emoji;
    } else {
        amendment.kind = AmendmentKind::Delete;
        amendment.targetId = std::get<e2ee::DeleteBody>(message.body).target.toByteArray();
    }
    return amendment;
}

Handling Amendments::handlingOf(const Context& context, const e2ee::Message& message) {
    const StoredAmendment amendment = toStored({.account = context.account.address.account}, message);
    const store::Tag target = context.profile.messages().tagOf(amendment.targetAuthor, amendment.targetId);
    switch (amendment.kind) {
    case AmendmentKind::Delete: return {store::Keeping::Lasting, std::nullopt};
    case AmendmentKind::Edit: return {store::Keeping::Lasting, target};
    default: return {store::Keeping::UntilConfirmed, target};
    }
}

bool canAmend(EntryKind kind, AmendmentKind amendment) {
    return kind == EntryKind::Text || (kind == EntryKind::File && amendment != AmendmentKind::Edit);
}

Amendments::Amendments(const Context& context, Timeline& timeline, Changes& changes)
    : m_context(context), m_timeline(timeline), m_changes(changes) {}

bool Amendments::isAmendment(const e2ee::MessageBody& body) {
    return std::holds_alternative<e2ee::EditBody>(body) || std::holds_alternative<e2ee::DeleteBody>(body) ||
           std::holds_alternative<e2ee::ReactionBody>(body);
}

std::optional<StoredAmendment> Amendments::find(const store::Tag& target, qint64 conversation,
                                                AmendmentKind kind, const protocol::AccountId& actor) {
    for (StoredAmendment& amendment : m_context.profile.amendments().of(target, conversation)) {
        if (amendment.kind == kind && amendment.actor == actor)
            return std::move(amendment);
    }
    return std::nullopt;
}

bool Amendments::supersedes(const StoredAmendment& amendment, const store::Tag& target) {
    const auto present = find(target, amendment.conversation, amendment.kind, amendment.actor);
    return !present || std::tie(amendment.revision, amendment.id) > std::tie(present->revision, present->id);
}

bool Amendments::apply(qint64 conversation, const store::Peer& actor, const e2ee::Message& message,
                       bool isHeld) {
    StoredAmendment amendment = toStored(actor, message);
    amendment.conversation = conversation;
    return apply(amendment, isHeld);
}

bool Amendments::apply(const StoredAmendment& amendment, bool isHeld) {
    const qint64 conversation = amendment.conversation;
    store::MessageStore messages = m_context.profile.messages();
    const store::Tag tag = messages.tagOf(amendment.targetAuthor, amendment.targetId);
    if (!supersedes(amendment, tag))
        return false;

    const auto target = messages.find(tag);
    if (!target || isPlaceholder(*target)) {
        const bool mayWait =
            !isHeld || m_context.profile.amendments().orphanCount(conversation) < MaxHeldMessages;
        const bool isDeletion = amendment.kind == AmendmentKind::Delete;
        if (target && isDeletion)
            m_timeline.remove(*target);
        // If it has expired, an edit would bring its text back. A deletion waits however long it takes.
        const bool waits = mayWait && (target || !messages.hasSeen(tag));
        if (waits)
            m_context.profile.amendments().save(amendment, isDeletion ? store::LastDay : m_context.today());
        return waits;
    }
    if (target->conversation != conversation ||
        !canAmend(toEntry(m_context, *target, {}).kind, amendment.kind))
        return false;

    if (amendment.kind == AmendmentKind::Delete)
        m_timeline.blank(*target);
    const bool isNews = amendment.actor != m_context.account.address.account && target->heldFor == 0;
    m_context.profile.amendments().save(amendment, m_context.today(), isNews);
    if (isNews)
        m_changes.noteAmendment();
    if (amendment.kind != AmendmentKind::Delete) {
        messages.markAmended(target->row);
        m_timeline.refresh(target->row);
    }
    return true;
}

} // namespace sotto::core
