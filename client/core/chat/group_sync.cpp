#include "client/core/chat/group_sync.h"

#include "client/core/model/peers.h"
#include "client/e2ee/limits.h"

namespace sotto::core {
namespace {

using e2ee::GroupChange;
using e2ee::GroupLog;

/// With the largest change on top, and as base64, this fits an envelope.
constexpr qsizetype ChangesPerMessageSize = qsizetype{200} * 1024;

bool addsPeople(const GroupChange& change) {
    return change.kind == GroupChange::Kind::Create || change.kind == GroupChange::Kind::Add;
}

bool everyChange(std::size_t /*index*/) {
    return true;
}

bool isConcurrentWithAny(const GroupLog& log, std::size_t index, std::size_t firstNew) {
    for (std::size_t other = firstNew; other < log.changes().size(); ++other) {
        if (log.areConcurrent(index, other))
            return true;
    }
    return false;
}

/// For each change, whether it is chosen or precedes one that is.
std::vector<bool> withAncestors(const GroupLog& log, const std::function<bool(std::size_t)>& isChosen) {
    std::vector<bool> included(log.changes().size());
    for (std::size_t later = included.size(); later-- > 0;) {
        if (included[later] || !isChosen(later))
            continue;
        for (std::size_t index = 0; index <= later; ++index)
            included[index] = included[index] || index == later || log.precedes(index, later);
    }
    return included;
}

/// Those that name `account`, and the revocations beside them, which may have voided its addition.
std::vector<bool> changesThatUnseat(const GroupLog& log, const protocol::AccountId& account) {
    std::vector<std::size_t> naming;
    for (std::size_t index = 0; index < log.changes().size(); ++index) {
        if (log.changes()[index].concerns(account))
            naming.push_back(index);
    }
    return withAncestors(log, [&](std::size_t index) {
        return std::ranges::any_of(naming, [&](std::size_t named) {
            return index == named || (log.changes()[index].isRevocation() && log.areConcurrent(index, named));
        });
    });
}

} // namespace

GroupSync::GroupSync(const Context& context, Outbox& outbox, Timeline& timeline, Changes& changes)
    : m_context(context), m_outbox(outbox), m_timeline(timeline), m_changes(changes) {}

bool GroupSync::knows(Tx tx, const GroupView& group, const std::vector<e2ee::ChangeId>& heads) {
    return heads == group.heads || std::ranges::all_of(heads, [&](const e2ee::ChangeId& head) {
               return tx.groups().hasChange(group.conversation, head);
           });
}

Result<GroupView> GroupSync::commit(Tx tx, const std::optional<GroupView>& group, GroupChange change) {
    GroupLog log = group ? group->loadLog(tx, m_context) : GroupLog();
    const std::size_t index = log.changes().size();
    change.author = m_context.account.address;
    change.time = m_context.clock.now();
    change.lamport = 1;
    std::vector<e2ee::GroupPerson> earlierMembers;
    if (group) {
        change.group = group->id;
        change.parents = log.heads();
        change.parents.resize(std::min<std::size_t>(change.parents.size(), e2ee::MaxGroupHeads));
        change.lamport += tx.conversations().lamportOf(group->conversation);
        std::ranges::transform(group->seats, std::back_inserter(earlierMembers), &GroupView::Seat::person);
    }
    change.sign(m_context.crypto, m_context.self(tx).devices, *m_context.account.signer(m_context.crypto));
    if (const auto added = log.add(change); !added)
        return added.error();

    GroupView after = apply(tx, group, log, index);
    m_outbox.send(tx, parcelsOf(tx, after, log, [index](std::size_t one) { return one == index; }),
                  peersOf(tx, earlierMembers));
    if (addsPeople(change))
        m_outbox.send(tx, parcelsOf(tx, after, log, everyChange, timerOf(tx, after)),
                      peersOf(tx, change.people));
    return after;
}

bool GroupSync::isByUnlinkedDevice(Tx tx, const GroupChange& change) {
    const auto author = tx.peers().find(change.author.account);
    return author && author->devices.number > 0 && change.author.device < author->devices.nextDeviceId &&
           author->devices.find(change.author.device) == nullptr;
}

/// What someone signed before they were out, or before their device was unlinked, stays valid. But they can
/// date a change back at will, so only a member's word shows that it was before. Someone who was removed is
/// heard if that alters who is in the group, as when two admins remove each other.
e2ee::GroupChangesBody GroupSync::credibleChanges(Tx tx, const GroupView& group, const GroupLog& log,
                                                  std::size_t firstNew) {
    const auto known = std::span(log.changes()).first(firstNew);
    const bool sameMembers =
        std::ranges::equal(group.seats, log.state().members, [](const auto& seat, const auto& member) {
            return seat.person.account == member.person.account && seat.admin == member.adminBy.has_value();
        });
    const auto needsVouching = [&](const GroupChange& change) {
        const auto last = std::find_if(known.rbegin(), known.rend(), [&](const GroupChange& earlier) {
            return earlier.concerns(change.author.account);
        });
        const bool isOut = last != known.rend() && group.seatOf(change.author.account) == nullptr;
        return isByUnlinkedDevice(tx, change) ||
               (isOut && (sameMembers || last->kind == GroupChange::Kind::Leave));
    };
    e2ee::GroupChangesBody credible{group.id, {}};
    std::vector<std::size_t> doubted;
    for (std::size_t index = firstNew; index < log.changes().size(); ++index) {
        if (std::ranges::any_of(doubted, [&](std::size_t earlier) { return log.precedes(earlier, index); }))
            continue;
        if (needsVouching(log.changes()[index]))
            doubted.push_back(index);
        else
            credible.changes.push_back(log.changes()[index].encoded);
    }
    return credible;
}

GroupSync::Outcome GroupSync::take(Tx tx, const store::Peer& sender, const e2ee::GroupChangesBody& body) {
    const auto group = GroupView::find(tx, body.group);
    GroupLog log = group ? group->loadLog(tx, m_context) : GroupLog();
    const std::size_t firstNew = log.changes().size();
    Outcome outcome;
    std::vector<GroupChange> retitled;
    for (const e2ee::GroupChangesBody::Item& item : body.changes) {
        if (const auto parsed = GroupChange::parse(m_context.crypto, item);
            parsed && log.contains(parsed->id)) {
            if (const GroupChange* titled = group ? log.supplyTitle(*parsed) : nullptr)
                retitled.push_back(*titled);
            continue;
        }
        auto change = GroupChange::verify(m_context.crypto, item);
        if (!change || (change->parents.empty() && change->id != body.group))
            break;
        if (const auto added = log.add(std::move(*change)); !added) {
            outcome.incomplete = added.is(ErrorCode::UnknownGroup);
            break;
        }
    }
    outcome.changed = log.changes().size() > firstNew || !retitled.empty();
    if (outcome.changed && group && group->isOpen() && group->seatOf(sender.account) == nullptr) {
        const e2ee::GroupChangesBody credible = credibleChanges(tx, *group, log, firstNew);
        if (firstNew + credible.changes.size() < log.changes().size()) {
            Outcome partial = take(tx, sender, credible);
            partial.incomplete = outcome.incomplete;
            partial.doubted = true;
            return partial;
        }
    }
    if (!outcome.changed) {
        takeTimer(tx, sender, body, log, true);
        return outcome;
    }
    const GroupView after = apply(tx, group, log, firstNew);
    for (const GroupChange& change : retitled)
        tx.groups().addChange(after.conversation, change.id, encodeChange(change));
    takeTimer(tx, sender, body, log, group && group->isOpen());
    updateNewcomers(tx, group.value_or(GroupView()), after, log, firstNew);
    outcome.lacksTitle = after.isOpen() && log.changes()[log.state().titledBy].title.isEmpty();
    return outcome;
}

GroupView GroupSync::apply(Tx tx, const std::optional<GroupView>& before, const GroupLog& log,
                           std::size_t firstNew) {
    const e2ee::GroupId& id = log.changes().front().id;
    GroupView group = before ? *before : GroupView{id, tx.conversations().findOrAdd(id.toHex()).id};
    for (const GroupChange& change : std::span(log.changes()).subspan(firstNew))
        tx.groups().addChange(group.conversation, change.id, encodeChange(change));

    group.heads = log.heads();
    if (const QString& title = log.changes()[log.state().titledBy].title; !title.isEmpty())
        group.title = title;
    seatMembers(tx, group, log.state());

    const bool wasOpen = group.isOpen();
    group.membership = membershipIn(tx, group, log);
    if (wasOpen && !group.isOpen()) {
        const auto last =
            std::find_if(log.changes().rbegin(), log.changes().rend(), [this](const GroupChange& one) {
                return one.concerns(m_context.account.address.account);
            });
        close(tx, group, last == log.changes().rend() || last->kind != GroupChange::Kind::Leave);
    }
    group.save(tx);
    if (wasOpen || group.isOpen()) {
        showChanges(tx, group, log, firstNew);
        m_changes.noteGroup(tx, id.toHex());
    }
    return group;
}

void GroupSync::seatMembers(Tx tx, GroupView& group, const e2ee::GroupState& state) {
    store::PeerStore peers = tx.peers();
    for (const GroupView::Seat& seat : group.seats) {
        if (state.find(seat.person.account) == nullptr &&
            seat.person.account != m_context.account.address.account)
            // Nothing more is sent, or sent again, to someone who is out.
            m_outbox.abandon(tx, store::soundValue(peers.find(seat.person.account)), group.conversation);
    }
    std::vector<GroupView::Seat> seats;
    for (const e2ee::GroupState::Member& member : state.members) {
        if (group.seatOf(member.person.account) == nullptr && !peers.find(member.person.account)) {
            const auto& [account, name] = member.person;
            const bool isTaken = name == m_context.account.name || peers.newest(name);
            peers::addStranger(tx, account, isTaken ? placeholderName(account) : name);
        }
        seats.push_back({member.person, member.adminBy.has_value()});
    }
    group.seats = std::move(seats);
}

/// The user is out. Whoever removed them had confirmed all that came in time, so a row that nobody has
/// confirmed came too late. It leaves all the same, and its readers show a gap.
void GroupSync::close(Tx tx, const GroupView& group, bool wasRemoved) {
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

std::optional<Membership> GroupSync::membershipIn(Tx tx, const GroupView& group, const GroupLog& log) {
    const e2ee::GroupState::Member* own = log.state().find(m_context.account.address.account);
    if (own == nullptr)
        return group.membership ? std::optional(Membership::Out) : std::nullopt;
    if (group.isOpen())
        return group.membership;

    const auto adder = tx.peers().find(log.changes()[own->addedBy].author.account);
    if (adder && adder->blocked)
        return group.membership;
    const bool trusted =
        adder && (adder->standing == store::Standing::Self || (adder->standing == store::Standing::Pinned &&
                                                               adder->relation == store::Relation::Accepted));
    return trusted && !isByUnlinkedDevice(tx, log.changes()[own->addedBy]) ? Membership::Member
                                                                           : Membership::Invited;
}

void GroupSync::showChanges(Tx tx, const GroupView& group, const GroupLog& log, std::size_t firstNew) {
    const Audience audience = Audience::of(tx, group);
    const e2ee::GroupState::Member* own = log.state().find(m_context.account.address.account);
    for (std::size_t index = 0; index < log.changes().size(); ++index) {
        const GroupChange& change = log.changes()[index];
        if (!log.state().effective[index] && change.kind != GroupChange::Kind::Leave)
            m_timeline.removeGroupNotice(tx, change);
        else if (index >= firstNew && (own == nullptr || !log.precedes(index, own->addedBy)))
            m_timeline.addGroupNotice(tx, audience, change);
    }
}

/// Those whom the user added while someone else made these changes were not sent them. Nor were the user's
/// own changes sent to those whom these bring back.
void GroupSync::updateNewcomers(Tx tx, const GroupView& before, const GroupView& group, const GroupLog& log,
                                std::size_t firstNew) {
    std::vector<e2ee::GroupPerson> newcomers;
    bool forked = false;
    for (std::size_t own = 0; own < firstNew; ++own) {
        const GroupChange& change = log.changes()[own];
        if (change.author != m_context.account.address || !isConcurrentWithAny(log, own, firstNew))
            continue;
        forked = true;
        if (addsPeople(change))
            newcomers.insert(newcomers.end(), change.people.begin(), change.people.end());
    }
    // Those whom these very changes put out must learn of it; whoever stays out learns nothing.
    std::erase_if(newcomers,
                  [&](const e2ee::GroupPerson& person) { return before.seatOf(person.account) == nullptr; });
    for (const e2ee::GroupState::Member& member : log.state().members) {
        if (forked && member.addedBy < firstNew && before.seatOf(member.person.account) == nullptr)
            newcomers.push_back(member.person);
    }
    if (!newcomers.empty())
        m_outbox.send(tx, parcelsOf(tx, group, log, everyChange, timerOf(tx, group)), peersOf(tx, newcomers));
}

void GroupSync::answer(Tx tx, const Incoming& question, const e2ee::GroupId& id) {
    if (const auto group = GroupView::find(tx, id))
        tellChanges(tx, question.author, question.device, *group);
}

void GroupSync::correct(Tx tx, const Incoming& message, const GroupView& group) {
    if (group.membership && message.message.group->heads != group.heads)
        tellChanges(tx, message.author, message.device, group, message.message.group->heads);
}

std::optional<e2ee::GroupChangesBody::Timer> GroupSync::timerOf(Tx tx, const GroupView& group) {
    const store::Conversation conversation = tx.conversations().get(group.conversation);
    if (conversation.timerSetAt == 0)
        return std::nullopt;
    return e2ee::GroupChangesBody::Timer{conversation.timer, conversation.timerSetAt};
}

/// It names nobody who set it, so it is taken only with the user's addition, or from the admin who made that.
void GroupSync::takeTimer(Tx tx, const store::Peer& sender, const e2ee::GroupChangesBody& body,
                          const GroupLog& log, bool wasMember) {
    const auto group = body.timer ? GroupView::find(tx, body.group) : std::nullopt;
    const e2ee::GroupState::Member* own = log.state().find(m_context.account.address.account);
    if (!group || !group->isOpen() || own == nullptr || group->seatOf(sender.account) == nullptr)
        return;
    if (!wasMember || log.changes()[own->addedBy].author.account == sender.account)
        m_timeline.learnTimer(tx, Audience::of(tx, *group), body.timer->lifetime, body.timer->setAt);
}

void GroupSync::passOnTimer(Tx tx, const GroupView& group, const std::vector<e2ee::ChangeId>& heads) {
    if (heads == group.heads)
        return;
    GroupView earlier = group;
    earlier.narrowTo(tx, m_context, heads);
    const GroupLog log = group.loadLog(tx, m_context);
    std::vector<e2ee::GroupPerson> newcomers;
    for (const e2ee::GroupState::Member& member : log.state().members) {
        if (earlier.seatOf(member.person.account) == nullptr &&
            log.changes()[member.addedBy].author == m_context.account.address)
            newcomers.push_back(member.person);
    }
    for (const store::Peer& newcomer : peersOf(tx, newcomers))
        m_outbox.send(tx, newcomer, e2ee::GroupChangesBody{group.id, {}, timerOf(tx, group)});
}

void GroupSync::tellChanges(Tx tx, const store::Peer& to, protocol::DeviceId device, const GroupView& group,
                            const std::vector<e2ee::ChangeId>& known) {
    const GroupLog log = group.loadLog(tx, m_context);
    const std::vector<bool> theirs = withAncestors(
        log, [&](std::size_t index) { return std::ranges::count(known, log.changes()[index].id) > 0; });
    const std::vector<bool> allowed = group.seatOf(to.account) != nullptr
                                          ? withAncestors(log, everyChange)
                                          : changesThatUnseat(log, to.account);
    // What a message's heads lack is less than a question asks for, and must not take that answer's place.
    m_outbox.answer(tx, {to.id, device}, Writer().raw(group.id).flag(known.empty()).take(),
                    parcelsOf(
                        tx, group, log, [&](std::size_t index) { return allowed[index] && !theirs[index]; },
                        group.seatOf(to.account) != nullptr ? timerOf(tx, group) : std::nullopt));
}

void GroupSync::join(Tx tx, GroupView& group) {
    if (group.membership != Membership::Invited)
        return;
    group.membership = Membership::Member;
    group.save(tx);
    m_timeline.release(tx, group.holder(), group.id.toHex());
    m_changes.noteGroup(tx, group.id.toHex());
}

std::vector<store::Peer> GroupSync::peersOf(Tx tx, const std::vector<e2ee::GroupPerson>& people) {
    std::vector<store::Peer> peers;
    for (const e2ee::GroupPerson& person : people) {
        auto peer = tx.peers().find(person.account);
        if (peer && isReachable(*peer) && std::ranges::count(peers, peer->id, &store::Peer::id) == 0)
            peers.push_back(std::move(*peer));
    }
    return peers;
}

store::Deliveries GroupSync::parcelsOf(Tx tx, const GroupView& group, const GroupLog& log,
                                       const std::function<bool(std::size_t)>& wanted,
                                       const std::optional<e2ee::GroupChangesBody::Timer>& timer) {
    store::Deliveries parcels;
    e2ee::GroupChangesBody body{group.id, {}, timer};
    qsizetype size = 0;
    const auto flush = [&] {
        parcels.push_back(m_outbox.parcel(tx, m_outbox.compose(body)));
        parcels.back().conversation = group.conversation;
        body.changes.clear();
        size = 0;
    };
    for (std::size_t index = 0; index < log.changes().size(); ++index) {
        if (!wanted(index))
            continue;
        const e2ee::GroupChangesBody::Item& item = log.changes()[index].encoded;
        // Earlier titles are not for those who came later.
        body.changes.push_back({item.record, index == log.state().titledBy ? item.title : QByteArray()});
        size += item.record.size();
        if (size >= ChangesPerMessageSize)
            flush();
    }
    if (!body.changes.empty())
        flush();
    return parcels;
}

} // namespace sotto::core
