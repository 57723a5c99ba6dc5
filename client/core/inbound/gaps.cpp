#include "client/core/inbound/gaps.h"

#include "client/core/model/limits.h"

namespace sotto::core {

Gaps::Gaps(const Context& context, Timeline& timeline, Receipts& receipts, GroupSync& groups,
           SiblingSource& siblings)
    : m_context(context), m_timeline(timeline), m_receipts(receipts), m_groups(groups), m_siblings(siblings) {
}

e2ee::LostBody Gaps::take(Tx tx, const Incoming& incoming, const e2ee::LostBody& lost) {
    const store::Peer& author = incoming.author;
    m_ceilings.clear();
    m_added.clear();
    Verdicts here;
    e2ee::LostBody early;
    for (const e2ee::LostBody::Lost& told : lost.messages) {
        e2ee::LostBody::Lost message = told;
        // That gap must stay if this one comes or is deleted, unless a sibling can fill in the others.
        if (message.andEarlier && !m_timeline.hasSeen(tx, author, message.id) &&
            m_context.self(tx).devices.devices.size() == 1)
            message.id =
                Reader(m_context.crypto.sha256({"Sotto earlier", message.id})).fixed<e2ee::MessageId>();
        const auto group = message.group ? GroupView::find(tx, *message.group) : std::nullopt;
        if (m_timeline.shows(tx, author, message.id))
            here.add(message.id, Verdict::Stored);
        else if (group && group->membership)
            addInGroup(tx, author, *group, message);
        else if (message.group)
            early.messages.push_back(told);
        else if (author.standing == store::Standing::Pinned &&
                 (author.relation == store::Relation::Accepted ||
                  author.relation == store::Relation::Requested))
            add(tx, Audience::of(tx, author), author, message, 0);
        else if (author.relation == store::Relation::Pending &&
                 tx.messages().heldCount(author.id) < MaxHeldMessages)
            add(tx, Audience::of(tx, author), author, message, author.id);
    }
    askSiblings(tx);
    // Only the receipts were lost, and their author takes these for failed.
    m_receipts.confirm(tx, author.id, std::move(here));
    // A sibling's notice does not say whom a message was written to.
    if (incoming.isOwn())
        m_siblings.askForAll(tx);
    return early;
}

void Gaps::noteOutsider(Tx tx, const Incoming& incoming, const GroupView& group) {
    m_ceilings.clear();
    m_added.clear();
    addInGroup(tx, incoming.author, group, incoming.message.asLost());
    askSiblings(tx);
}

void Gaps::noteOverflow(Tx tx, const Incoming& incoming, const Placement& placement) {
    // One row for all of an author's.
    const auto digest =
        m_context.crypto.sha256({"Sotto overflow", placement.audience.conversation.name.toUtf8()});
    m_timeline.addLost(tx, placement.audience, incoming.author,
                       {Reader(digest).fixed<e2ee::MessageId>(), incoming.message.lamport},
                       placement.heldFor);
}

void Gaps::addInGroup(Tx tx, const store::Peer& author, const GroupView& group,
                      const e2ee::LostBody::Lost& lost) {
    store::MessageStore messages = tx.messages();
    const store::Holder heldFor = group.membership == Membership::Invited ? group.holder() : 0;
    if (!group.isOpen() || messages.hasSeen(messages.tagOf(author.account, lost.id)) ||
        (heldFor != 0 && messages.heldCount(heldFor) >= MaxHeldGroupMessages))
        return;
    if (group.seatOf(author.account) != nullptr || takeAllowance(tx, author, group))
        add(tx, Audience::of(tx, group), author, lost, heldFor);
}

void Gaps::add(Tx tx, const Audience& audience, const store::Peer& author, const e2ee::LostBody::Lost& lost,
               store::Holder heldFor) {
    const store::Conversation& conversation = audience.conversation;
    const qint64 ceiling =
        m_ceilings.try_emplace(conversation.id, conversation.lamport + MaxLamportLeap).first->second;
    const qint64 claimed = std::min(lost.lamport, ceiling - audience.lamportBase());
    if (const auto lamport = m_timeline.addLost(tx, audience, author, {lost.id, claimed}, heldFor))
        m_added.emplace(conversation.id, *lamport);
}

void Gaps::askSiblings(Tx tx) {
    for (const auto& [conversation, lamport] : m_added)
        m_siblings.askAbout(tx, tx.conversations().get(conversation), lamport);
}

/// Each gap row that an outsider may cause has a tombstone of its own, which is there once it is used up.
bool Gaps::takeAllowance(Tx tx, const store::Peer& outsider, const GroupView& group) {
    store::MessageStore messages = tx.messages();
    for (int number = 0; number < MaxGapsOfOutsider; ++number) {
        const store::Tag allowance =
            messages.tagOf(outsider.account, Writer().raw(group.id).count(number).take());
        if (messages.hasSeen(allowance))
            continue;
        if (!m_groups.hasNamed(tx, group, outsider.account))
            return false;
        messages.addTombstone(allowance, m_context.today());
        return true;
    }
    return false;
}

} // namespace sotto::core
