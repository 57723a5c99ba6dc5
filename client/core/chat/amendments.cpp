#include "client/core/chat/amendments.h"

#include "client/core/model/limits.h"
#include "client/core/model/message_kinds.h"
#include "client/core/timeline/entries.h"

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
        amendment.formatted = edit->formatted.value_or(false);
    } else if (const auto* vote = std::get_if<e2ee::VoteBody>(&message.body)) {
        amendment.kind = AmendmentKind::Vote;
        amendment.targetAuthor = vote->target.author;
        amendment.targetId = vote->target.id.toByteArray();
        amendment.revision = vote->revision;
        amendment.value = QString::number(vote->choices);
    } else if (const auto* reaction = std::get_if<e2ee::ReactionBody>(&message.body)) {
        amendment.kind = AmendmentKind::Reaction;
        amendment.targetAuthor = reaction->target.author;
        amendment.targetId = reaction->target.id.toByteArray();
        amendment.revision = reaction->revision;
        amendment.value = reaction->emoji;
    } else if (const auto* pin = std::get_if<e2ee::PinBody>(&message.body)) {
        amendment.kind = AmendmentKind::Pin;
        amendment.targetAuthor = pin->target.author;
        amendment.targetId = pin->target.id.toByteArray();
        amendment.revision = pin->revision;
        amendment.value = pin->pinned ? u"pinned"_s : QString();
    } else {
        amendment.kind = AmendmentKind::Delete;
        amendment.targetId = std::get<e2ee::DeleteBody>(message.body).target.toByteArray();
    }
    return amendment;
}

Handling Amendments::handlingOf(Tx tx, const Context& context, const e2ee::Message& message) {
    const StoredAmendment amendment = toStored({.account = context.account.address.account}, message);
    const store::Tag target = tx.messages().tagOf(amendment.targetAuthor, amendment.targetId);
    switch (amendment.kind) {
    case AmendmentKind::Delete: return {store::Keeping::Lasting, std::nullopt};
    case AmendmentKind::Edit: return {store::Keeping::Lasting, target};
    default: return {store::Keeping::UntilConfirmed, target};
    }
}

bool isShared(AmendmentKind kind) {
    return kind <= AmendmentKind::Reaction || kind == AmendmentKind::Pin || kind == AmendmentKind::Vote;
}

bool canAmend(EntryKind kind, AmendmentKind amendment) {
    // What is done to a row that needs a newer version is kept for that version.
    if (kind == EntryKind::Unsupported)
        return true;
    if (amendment == AmendmentKind::Vote)
        return kind == EntryKind::Poll;
    return has(kind, amendment == AmendmentKind::Edit     ? Editable
                     : amendment == AmendmentKind::Delete ? Deletable
                                                          : Post);
}

Amendments::Amendments(const Context& context, Timeline& timeline, Changes& changes)
    : m_context(context), m_timeline(timeline), m_changes(changes) {}

std::optional<StoredAmendment> Amendments::find(Tx tx, const store::Tag& target, qint64 conversation,
                                                AmendmentKind kind, const protocol::AccountId& actor) {
    for (StoredAmendment& amendment : tx.amendments().of(target, conversation)) {
        if (amendment.kind == kind && amendment.actor == actor)
            return std::move(amendment);
    }
    return std::nullopt;
}

bool Amendments::supersedes(Tx tx, const StoredAmendment& amendment, const store::Tag& target) {
    const auto present = find(tx, target, amendment.conversation, amendment.kind, amendment.actor);
    return !present || std::tie(amendment.revision, amendment.id) > std::tie(present->revision, present->id);
}

bool Amendments::apply(Tx tx, qint64 conversation, const store::Peer& actor, const e2ee::Message& message,
                       bool isHeld) {
    StoredAmendment amendment = toStored(actor, message);
    amendment.conversation = conversation;
    return apply(tx, amendment, isHeld);
}

bool Amendments::apply(Tx tx, const StoredAmendment& amendment, bool isHeld) {
    return take(tx, amendment, isHeld, m_context.today(), true);
}

void Amendments::applyInRoom(Tx tx, const StoredAmendment& amendment, bool isNews) {
    take(tx, amendment, false, store::LastDay, isNews);
}

bool Amendments::take(Tx tx, const StoredAmendment& amendment, bool isHeld, store::Day waitsFrom,
                      bool mayBeNews) {
    // Nobody pins a message for good by a revision that the others cannot outbid.
    if (amendment.kind == AmendmentKind::Pin &&
        amendment.revision > (m_context.clock.now() + std::chrono::years(10)).count())
        return false;
    const qint64 conversation = amendment.conversation;
    store::MessageStore messages = tx.messages();
    const store::Tag tag = messages.tagOf(amendment.targetAuthor, amendment.targetId);
    if (!supersedes(tx, amendment, tag))
        return false;

    const auto target = messages.find(tag);
    if (!target || isPlaceholder(*target)) {
        const bool mayWait = !isHeld || tx.amendments().orphanCount(conversation) < MaxHeldMessages;
        const bool isDeletion = amendment.kind == AmendmentKind::Delete;
        if (target && isDeletion)
            m_timeline.remove(tx, *target);
        // If it has expired, an edit would bring its text back. A deletion waits however long it takes.
        const bool waits = mayWait && (target || !messages.hasSeen(tag));
        if (waits)
            tx.amendments().save(amendment, isDeletion ? store::LastDay : waitsFrom);
        return waits;
    }
    if (target->conversation != conversation ||
        !canAmend(toEntry(tx, m_context, *target, {}).kind, amendment.kind))
        return false;

    if (amendment.kind == AmendmentKind::Delete)
        m_timeline.blank(tx, *target);
    if (amendment.kind == AmendmentKind::Edit)
        tx.search().removeWithRow(target->row);
    const bool isNews =
        mayBeNews && amendment.actor != m_context.account.address.account && target->heldFor == 0;
    tx.amendments().save(amendment, m_context.today(), isNews);
    if (isNews)
        m_changes.noteAmendment(tx);
    if (amendment.kind != AmendmentKind::Delete || amendment.actor != amendment.targetAuthor) {
        messages.markAmended(target->row);
        m_timeline.refresh(tx, target->row);
    }
    return true;
}

} // namespace sotto::core
