#include "client/core/sync/sibling_copies.h"

#include "client/core/model/peers.h"

namespace sotto::core {
namespace {

/// Whom the user must accept before that conversation's rows show, or 0.
store::Holder holderOf(const Audience& audience) {
    if (audience.group)
        return audience.group->membership == Membership::Invited ? audience.group->holder() : 0;
    return audience.peer->relation == store::Relation::Accepted ? 0 : audience.peer->id;
}

bool hasDeclined(const Audience& audience) {
    return audience.group ? !audience.group->isOpen()
                          : audience.peer->relation == store::Relation::DeclinedByUs;
}

std::optional<store::Peer> peerNamed(store::Transaction<store::PeerStore> tx, const QString& name) {
    if (auto peer = tx.peers().newest(name))
        return peer;
    // The sibling had yet to learn their name.
    for (store::Peer& peer : tx.peers().all()) {
        if (peer.standing == store::Standing::Pinned && peers::nameOfRemoved(peer.account) == name)
            return std::move(peer);
    }
    return std::nullopt;
}

} // namespace

std::optional<Audience> SiblingCopies::audienceNamed(Tx tx, const QString& conversation) {
    if (const auto id = e2ee::GroupId::fromHex(conversation)) {
        auto group = GroupView::find(tx, *id);
        if (!group || group->room)
            return std::nullopt;
        // The user joined and left it while this device was away.
        if (!group->membership) {
            group->membership = Membership::Out;
            group->save(tx);
        }
        return Audience::of(tx, std::move(*group));
    }
    const auto peer =
        conversation == m_context.account.name ? m_context.self(tx) : peerNamed(tx, conversation);
    return peer ? std::optional(Audience::of(tx, *peer)) : std::nullopt;
}

bool SiblingCopies::take(Tx tx, const e2ee::RowCopyBody& copy) {
    // The invitation that holds it may still wait for the server's word on a handover.
    if (copy.held && isGroupId(copy.conversation) && !GroupView::named(tx, copy.conversation))
        return false;
    const auto audience = audienceNamed(tx, copy.conversation);
    if (!audience)
        return false;
    const bool isOwn = copy.row.author == m_context.account.address.account;
    store::StoredMessage row;
    row.conversation = audience->conversation.id;
    row.lamport = copy.lamport;
    row.progress = std::min(static_cast<store::Progress>(copy.progress), store::Progress::Read);
    row.unread = !isOwn && (copy.unread || copy.held);
    row.heldFor = copy.held ? holderOf(*audience) : 0;
    row.lifetime = copy.lifetime;
    row.expiresAt = copy.remaining > 0s ? m_context.clock.now() + copy.remaining : WallTime::zero();
    row.origin = isOwn ? store::Origin::Sent : store::Origin::Received;
    row.author = copy.row.author;
    row.id = copy.row.id.toByteArray();
    row.authorName = copy.authorName;
    row.json = copy.message.value_or(QString()).toUtf8();
    if (!e2ee::Message::fromJson(row.json)) {
        row.origin = store::Origin::LostNotice;
        row.json.clear();
    }

    store::MessageStore messages = tx.messages();
    const store::Tag tag = messages.tagOf(row.author, row.id);
    const auto present = messages.find(tag);
    if (present && !isPlaceholder(*present))
        merge(tx, *present, row);
    else if (present ? !isPlaceholder(row) : !messages.hasSeen(tag) && !(copy.held && hasDeclined(*audience)))
        m_timeline.addCopy(tx, std::move(row), audience->conversation.name);
    return true;
}

void SiblingCopies::merge(Tx tx, const store::StoredMessage& row, const store::StoredMessage& copy) {
    if (isPlaceholder(copy) || row.origin != copy.origin)
        return;
    if (isDeleted(copy) && !isDeleted(row))
        m_timeline.blank(tx, row);
    // To a sibling a row is sent once its own copy has come.
    const bool hasYetToLeave = copy.progress == store::Progress::Sent && tx.deliveries().hasUnstored(row.tag);
    if (row.origin == store::Origin::Sent && !hasYetToLeave)
        m_timeline.raiseProgress(tx, row.row, copy.progress);
    if (row.unread && !copy.unread) {
        tx.messages().markRead(row.row, m_context.clock.now());
        m_timeline.refresh(tx, row.row);
    }
}

bool SiblingCopies::take(Tx tx, const e2ee::AmendmentCopyBody& copy) {
    const auto audience = audienceNamed(tx, copy.conversation);
    auto amendment = store::StoredAmendment::decode(copy.record);
    if (!audience || !amendment)
        return audience.has_value();
    amendment->conversation = audience->conversation.id;
    if (isShared(amendment->kind)) {
        m_amendments.apply(tx, *amendment, holderOf(*audience) != 0);
        return true;
    }
    store::MessageStore messages = tx.messages();
    const auto row = messages.find(messages.tagOf(amendment->targetAuthor, amendment->targetId));
    if (row && amendment->kind == store::AmendmentKind::NotReceived)
        m_timeline.setFailedFor(tx, *row, {.account = amendment->actor, .name = amendment->actorName}, true);
    else if (row && amendment->kind == store::AmendmentKind::Readers)
        m_timeline.noteReaders(tx, *row, Readers::decode(*amendment));
    return true;
}

} // namespace sotto::core
