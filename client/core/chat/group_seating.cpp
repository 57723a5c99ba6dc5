#include "client/core/chat/group_seating.h"

#include "client/core/model/peers.h"

namespace sotto::core {
namespace {

using e2ee::GroupChange;
using e2ee::GroupLog;
using Kind = GroupChange::Kind;

constexpr QLatin1StringView GroupRulesSetting("group rules");

/// How `group` differs from `before`, as the changes that would lead there.
std::vector<GroupChange> differences(const GroupView& before, const GroupView& group) {
    std::vector<GroupChange> found;
    for (const GroupView::Seat& seat : before.seats) {
        if (group.seatOf(seat.person.account) == nullptr)
            found.push_back({Kind::Remove, {seat.person}});
    }
    for (const GroupView::Seat& seat : group.seats) {
        if (before.seatOf(seat.person.account) == nullptr)
            found.push_back({Kind::Add, {seat.person}});
        if (seat.admin != before.isAdmin(seat.person.account))
            found.push_back({seat.admin ? Kind::Promote : Kind::Demote, {seat.person}});
    }
    if (group.title != before.title && !before.title.isEmpty())
        found.push_back({Kind::Rename, {}, group.title});
    if (group.timerForAdmins != before.timerForAdmins)
        found.push_back({group.timerForAdmins ? Kind::RestrictTimer : Kind::ShareTimer});
    return found;
}

bool explains(const GroupChange& shown, const GroupChange& difference) {
    const Kind kind = shown.kind == Kind::Leave      ? Kind::Remove
                      : shown.kind == Kind::HandOver ? Kind::Promote
                                                     : shown.kind;
    return kind == difference.kind &&
           (difference.people.empty() || shown.concerns(difference.people.front().account));
}

} // namespace

bool isByUnlinkedDevice(store::Transaction<store::PeerStore> tx, const GroupChange& change) {
    const auto author = tx.peers().find(change.author.account);
    return author && author->devices.number > 0 &&
           author->devices.disowns(change.author.device, change.authorDevices);
}

GroupSeating::GroupSeating(const Context& context, GroupLogs& logs, Outbox& outbox, Timeline& timeline,
                           Changes& changes)
    : m_context(context), m_logs(logs), m_outbox(outbox), m_timeline(timeline), m_changes(changes) {}

void GroupSeating::apply(Tx tx, GroupView& group, const GroupLogs::Log& log, const e2ee::GroupChanges& added,
                         const e2ee::GroupChanges& completed) {
    if (group.conversation == 0)
        group.conversation = tx.conversations().findOrAdd(group.id.toHex()).id;
    const GroupView before = group;
    group.follow(*log, m_context.account.address.account);
    updatePeers(tx, before, group);
    group.membership = membershipIn(tx, group, *log);
    if (before.isOpen() && !group.isOpen())
        close(tx, group, std::ranges::none_of(added, [this](const GroupChange* one) {
                  return one->kind == Kind::Leave && one->concerns(m_context.account.address.account);
              }));
    e2ee::GroupChanges stored = added;
    stored.insert(stored.end(), completed.begin(), completed.end());
    m_logs.save(tx, group, log, stored);
    if (before.isOpen() || group.isOpen())
        showOutcomes(tx, before, group, *log, showChanges(tx, group, *log, added));
    if (group.membership)
        m_changes.noteGroup(tx, group.id.toHex());
}

void GroupSeating::applyAfterUpgrade(Tx tx) {
    const QByteArray rules = Writer().u8(static_cast<std::uint8_t>(GroupChange::LastKnown)).take();
    if (tx.settings().get(GroupRulesSetting).view() == rules)
        return;
    for (const store::Conversation& conversation : tx.conversations().all()) {
        const auto id = e2ee::GroupId::fromHex(conversation.name);
        auto group = id ? GroupView::find(tx, *id) : std::nullopt;
        // A log that damage has cut short says less than its view.
        if (const auto log = group ? m_logs.of(tx, *group) : nullptr; log && log->holdsAll(group->heads))
            apply(tx, *group, log, {});
    }
    tx.settings().set(GroupRulesSetting, rules);
}

void GroupSeating::updatePeers(Tx tx, const GroupView& before, const GroupView& group) {
    store::PeerStore peers = tx.peers();
    for (const GroupView::Seat& seat : before.seats) {
        if (group.seatOf(seat.person.account) == nullptr &&
            seat.person.account != m_context.account.address.account)
            // Nothing more is sent, or sent again, to someone who is out.
            m_outbox.abandon(tx, store::soundValue(peers.find(seat.person.account)), group.conversation);
    }
    for (const GroupView::Seat& seat : group.seats) {
        const auto& [account, name] = seat.person;
        if (before.seatOf(account) == nullptr && !peers.find(account)) {
            const bool isTaken = name == m_context.account.name || peers.newest(name);
            peers::addStranger(tx, account, isTaken ? placeholderName(account) : name);
        }
    }
}

std::optional<Membership> GroupSeating::membershipIn(Tx tx, const GroupView& group, GroupLog& log) {
    const protocol::AccountId& self = m_context.account.address.account;
    if (group.seatOf(self) == nullptr)
        return group.membership ? std::optional(Membership::Out) : std::nullopt;
    if (group.isOpen())
        return group.membership;

    // Whoever signed a checkpoint need not have chosen those whom it lists.
    const GroupChange* origin = log.origin(*log.state().roster().find(self));
    const auto adder = origin != nullptr ? tx.peers().find(origin->author.account) : std::nullopt;
    if (adder && adder->blocked)
        return group.membership;
    const bool trusted =
        adder && (adder->standing == store::Standing::Self || (adder->standing == store::Standing::Pinned &&
                                                               adder->relation == store::Relation::Accepted));
    const bool holds = trusted && !isByUnlinkedDevice(tx, *origin) && !log.hasLeftSince(self, origin->stamp);
    return holds ? Membership::Member : Membership::Invited;
}

/// The user is out. Whoever removed them had confirmed all that came in time, so a row that nobody has
/// confirmed came too late. It leaves all the same, and its readers show a gap.
void GroupSeating::close(Tx tx, const GroupView& group, bool wasRemoved) {
    store::DeliveryStore deliveries = tx.deliveries();
    m_timeline.dropHeld(tx, group.holder());
    tx.outdated().remove(group.conversation);
    for (const store::Delivery& delivery : deliveries.deferred(group.conversation)) {
        deliveries.remove(delivery.id);
        m_timeline.raiseProgress(tx, delivery.message, store::Progress::Failed);
    }
    if (!wasRemoved)
        return;
    for (const qint64 row : deliveries.rowsThatNobodyConfirmed(group.conversation, m_context.self(tx).id))
        m_timeline.raiseProgress(tx, row, store::Progress::Failed);
}

e2ee::GroupChanges GroupSeating::showChanges(Tx tx, const GroupView& group, GroupLog& log,
                                             const e2ee::GroupChanges& added) {
    const Audience audience = Audience::of(tx, group);
    const GroupView::Seat* own = group.seatOf(m_context.account.address.account);
    e2ee::GroupChanges shown;
    for (const GroupChange* change : added) {
        const bool isOwnerAlready = change->kind == Kind::HandOver &&
                                    change->concerns(change->author.account) && !change->isTakeover();
        if (log.counts(*change) && !isOwnerAlready && (own == nullptr || change->stamp >= own->since)) {
            m_timeline.addGroupNotice(tx, audience, *change);
            shown.push_back(change);
        }
    }
    return shown;
}

/// A checkpoint, or a change that has turned out void, must not alter a group unseen.
void GroupSeating::showOutcomes(Tx tx, const GroupView& before, const GroupView& group, GroupLog& log,
                                const e2ee::GroupChanges& shown) {
    std::vector<GroupChange> outcomes;
    if (before.isOpen())
        outcomes = differences(before, group);
    else if (shown.empty())
        outcomes.push_back({Kind::Add, {group.seatOf(m_context.account.address.account)->person}});
    for (GroupChange& outcome : outcomes) {
        if (outcome.concerns({}) ||
            std::ranges::any_of(shown, [&](const GroupChange* one) { return explains(*one, outcome); }))
            continue;
        // A row holds a record. This one names no author, so no log would take it.
        outcome.time = m_context.clock.now();
        log.place(outcome);
        outcome.sign(m_context.crypto, {}, *m_context.account.signer(m_context.crypto));
        m_timeline.addGroupNotice(tx, Audience::of(tx, group), outcome);
    }
}

void GroupSeating::join(Tx tx, GroupView& group) {
    if (group.membership != Membership::Invited)
        return;
    group.membership = Membership::Member;
    group.save(tx);
    m_timeline.release(tx, group.holder(), group.id.toHex());
    m_changes.noteGroup(tx, group.id.toHex());
}

} // namespace sotto::core
