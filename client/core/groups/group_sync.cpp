#include "client/core/groups/group_sync.h"

#include "client/e2ee/limits.h"
#include "client/store/outdated_store.h"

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

bool GroupSync::knows(const GroupView& group, const std::vector<e2ee::ChangeId>& heads) {
    return heads == group.heads || std::ranges::all_of(heads, [&](const e2ee::ChangeId& head) {
               return m_context.profile.groups().hasChange(group.conversation, head);
           });
}

Result<GroupView> GroupSync::commit(const std::optional<GroupView>& group, GroupChange change) {
    GroupLog log = group ? group->loadLog(m_context) : GroupLog();
    const std::size_t index = log.changes().size();
    change.author = m_context.account.address;
    change.time = m_context.clock.now();
    change.lamport = 1;
    std::vector<e2ee::GroupPerson> earlierMembers;
    if (group) {
        change.group = group->id;
        change.parents = log.heads();
        change.parents.resize(std::min<std::size_t>(change.parents.size(), e2ee::MaxGroupHeads));
        change.lamport += m_context.profile.conversations().lamportOf(group->conversation);
        std::ranges::transform(group->seats, std::back_inserter(earlierMembers), &GroupView::Seat::person);
    }
    change.sign(m_context.crypto, m_context.self().devices, *m_context.account.signer(m_context.crypto));
    if (const auto added = log.add(change); !added)
        return added.error();

    GroupView after = apply(group, log, index);
    m_outbox.send(parcelsOf(after, log, [index](std::size_t one) { return one == index; }),
                  peersOf(earlierMembers));
    if (addsPeople(change))
        m_outbox.send(parcelsOf(after, log, everyChange, timerOf(after)), peersOf(change.people));
    return after;
}

bool GroupSync::isByUnlinkedDevice(const GroupChange& change) {
    const auto author = m_context.profile.peers().find(change.author.account);
    return author && author->devices.number > 0 && change.author.device < author->devices.nextDeviceId &&
           author->devices.find(change.author.device) == nullptr;
}

/// What someone signed before they were out, or before their device was unlinked, stays valid. But they can
/// date a change back at will, so only a member's word shows that it was before. Someone who was removed is
/// heard if that alters who is in the group, as when two admins remove each other.
e2ee::GroupChangesBody GroupSync::credibleChanges(const GroupView& group, const GroupLog& log,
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
        return isByUnlinkedDevice(change) ||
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

GroupSync::Outcome GroupSync::take(const store::Peer& sender, const e2ee::GroupChangesBody& body) {
    const auto group = GroupView::find(m_context, body.group);
    GroupLog log = group ? group->loadLog(m_context) : GroupLog();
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
        const e2ee::GroupChangesBody credible = credibleChanges(*group, log, firstNew);
        if (firstNew + credible.changes.size() < log.changes().size()) {
            Outcome partial = take(sender, credible);
            partial.incomplete = outcome.incomplete;
            partial.doubted = true;
            return partial;
        }
    }
    if (!outcome.changed) {
        takeTimer(sender, body, log, true);
        return outcome;
    }
    const GroupView after = apply(group, log, firstNew);
    for (const GroupChange& change : retitled)
        m_context.profile.groups().addChange(after.conversation, change.id, encodeChange(change));
    takeTimer(sender, body, log, group && group->isOpen());
    updateNewcomers(group.value_or(GroupView()), after, log, firstNew);
    outcome.lacksTitle = after.isOpen() && log.changes()[log.state().titledBy].title.isEmpty();
    return outcome;
}

GroupView GroupSync::apply(const std::optional<GroupView>& before, const GroupLog& log,
                           std::size_t firstNew) {
    const e2ee::GroupId& id = log.changes().front().id;
    GroupView group =
        before ? *before : GroupView{id, m_context.profile.conversations().findOrAdd(id.toHex()).id};
    for (const GroupChange& change : std::span(log.changes()).subspan(firstNew))
        m_context.profile.groups().addChange(group.conversation, change.id, encodeChange(change));

    group.heads = log.heads();
    if (const QString& title = log.changes()[log.state().titledBy].title; !title.isEmpty())
        group.title = title;
    seatMembers(group, log.state());

    const bool wasOpen = group.isOpen();
    group.membership = membershipIn(group, log);
    if (wasOpen && !group.isOpen()) {
        const auto last =
            std::find_if(log.changes().rbegin(), log.changes().rend(), [this](const GroupChange& one) {
                return one.concerns(m_context.account.address.account);
            });
        close(group, last == log.changes().rend() || last->kind != GroupChange::Kind::Leave);
    }
    group.save(m_context);
    if (wasOpen || group.isOpen()) {
        showChanges(group, log, firstNew);
        m_changes.noteGroup(id.toHex());
    }
    return group;
}

void GroupSync::seatMembers(GroupView& group, const e2ee::GroupState& state) {
    store::PeerStore peers = m_context.profile.peers();
    for (const GroupView::Seat& seat : group.seats) {
        if (state.find(seat.person.account) == nullptr &&
            seat.person.account != m_context.account.address.account)
            // Nothing more is sent, or sent again, to someone who is out.
            m_outbox.abandon(store::soundValue(peers.find(seat.person.account)), group.conversation);
    }
    std::vector<GroupView::Seat> seats;
    for (const e2ee::GroupState::Member& member : state.members) {
        if (group.seatOf(member.person.account) == nullptr && !peers.find(member.person.account)) {
            store::Peer stranger{.account = member.person.account,
                                 .name = member.person.name,
                                 .standing = store::Standing::Unresolved};
            if (stranger.name == m_context.account.name || peers.newest(stranger.name))
                stranger.name = placeholderName(stranger.account);
            peers.save(stranger);
        }
        seats.push_back({member.person, member.adminBy.has_value()});
    }
    group.seats = std::move(seats);
}

/// The user is out. Whoever removed them had confirmed all that came in time, so a row that nobody has
/// confirmed came too late. It leaves all the same, and its readers show a gap.
void GroupSync::close(const GroupView& group, bool wasRemoved) {
    store::DeliveryStore deliveries = m_context.profile.deliveries();
    m_timeline.dropHeld(group.holder());
    store::OutdatedStore(m_context.profile.database()).remove(group.conversation);
    for (const store::Delivery& delivery : deliveries.deferred(group.conversation)) {
        deliveries.remove(delivery.id);
        m_timeline.raiseProgress(delivery.message, store::Progress::Failed);
    }
    if (!wasRemoved)
        return;
    for (const qint64 row : deliveries.rowsThatNobodyConfirmed(group.conversation, m_context.self().id))
        m_timeline.raiseProgress(row, store::Progress::Failed);
}

std::optional<Membership> GroupSync::membershipIn(const GroupView& group, const GroupLog& log) {
    const e2ee::GroupState::Member* own = log.state().find(m_context.account.address.account);
    if (own == nullptr)
        return group.membership ? std::optional(Membership::Out) : std::nullopt;
    if (group.isOpen())
        return group.membership;

    const auto adder = m_context.profile.peers().find(log.changes()[own->addedBy].author.account);
    if (adder && adder->blocked)
        return group.membership;
    const bool trusted =
        adder && (adder->standing == store::Standing::Self || (adder->standing == store::Standing::Pinned &&
                                                               adder->relation == store::Relation::Accepted));
    return trusted && !isByUnlinkedDevice(log.changes()[own->addedBy]) ? Membership::Member
                                                                       : Membership::Invited;
}

void GroupSync::showChanges(const GroupView& group, const GroupLog& log, std::size_t firstNew) {
    const Audience audience = Audience::of(m_context, group);
    const e2ee::GroupState::Member* own = log.state().find(m_context.account.address.account);
    for (std::size_t index = 0; index < log.changes().size(); ++index) {
        const GroupChange& change = log.changes()[index];
        if (!log.state().effective[index] && change.kind != GroupChange::Kind::Leave)
            m_timeline.removeGroupNotice(change);
        else if (index >= firstNew && (own == nullptr || !log.precedes(index, own->addedBy)))
            m_timeline.addGroupNotice(audience, change);
    }
}

/// Those whom the user added while someone else made these changes were not sent them. Nor were the user's
/// own changes sent to those whom these bring back.
void GroupSync::updateNewcomers(const GroupView& before, const GroupView& group, const GroupLog& log,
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
        m_outbox.send(parcelsOf(group, log, everyChange, timerOf(group)), peersOf(newcomers));
}

void GroupSync::answer(const Incoming& question, const e2ee::GroupId& id) {
    if (const auto group = GroupView::find(m_context, id))
        tellChanges(question.author, question.device, *group);
}

void GroupSync::correct(const Incoming& message, const GroupView& group) {
    if (group.membership && message.message.group->heads != group.heads)
        tellChanges(message.author, message.device, group, message.message.group->heads);
}

std::optional<e2ee::GroupChangesBody::Timer> GroupSync::timerOf(const GroupView& group) {
    const store::Conversation conversation = m_context.profile.conversations().get(group.conversation);
    if (conversation.timerSetAt == 0)
        return std::nullopt;
    return e2ee::GroupChangesBody::Timer{conversation.timer, conversation.timerSetAt};
}

/// It names nobody who set it, so it is taken only with the user's addition, or from the admin who made that.
void GroupSync::takeTimer(const store::Peer& sender, const e2ee::GroupChangesBody& body, const GroupLog& log,
                          bool wasMember) {
    const auto group = body.timer ? GroupView::find(m_context, body.group) : std::nullopt;
    const e2ee::GroupState::Member* own = log.state().find(m_context.account.address.account);
    if (!group || !group->isOpen() || own == nullptr || group->seatOf(sender.account) == nullptr)
        return;
    if (!wasMember || log.changes()[own->addedBy].author.account == sender.account)
        m_timeline.learnTimer(Audience::of(m_context, *group), body.timer->lifetime, body.timer->setAt);
}

void GroupSync::passOnTimer(const GroupView& group, const std::vector<e2ee::ChangeId>& heads) {
    if (heads == group.heads)
        return;
    GroupView earlier = group;
    earlier.narrowTo(m_context, heads);
    const GroupLog log = group.loadLog(m_context);
    std::vector<e2ee::GroupPerson> newcomers;
    for (const e2ee::GroupState::Member& member : log.state().members) {
        if (earlier.seatOf(member.person.account) == nullptr &&
            log.changes()[member.addedBy].author == m_context.account.address)
            newcomers.push_back(member.person);
    }
    for (const store::Peer& newcomer : peersOf(newcomers))
        m_outbox.send(newcomer, e2ee::GroupChangesBody{group.id, {}, timerOf(group)});
}

void GroupSync::tellChanges(const store::Peer& to, protocol::DeviceId device, const GroupView& group,
                            const std::vector<e2ee::ChangeId>& known) {
    const GroupLog log = group.loadLog(m_context);
    const std::vector<bool> theirs = withAncestors(
        log, [&](std::size_t index) { return std::ranges::count(known, log.changes()[index].id) > 0; });
    const std::vector<bool> allowed = group.seatOf(to.account) != nullptr
                                          ? withAncestors(log, everyChange)
                                          : changesThatUnseat(log, to.account);
    // What a message's heads lack is less than a question asks for, and must not take that answer's place.
    m_outbox.answer({to.id, device}, Writer().raw(group.id).flag(known.empty()).take(),
                    parcelsOf(
                        group, log, [&](std::size_t index) { return allowed[index] && !theirs[index]; },
                        group.seatOf(to.account) != nullptr ? timerOf(group) : std::nullopt));
}

void GroupSync::join(GroupView& group) {
    if (group.membership != Membership::Invited)
        return;
    group.membership = Membership::Member;
    group.save(m_context);
    m_timeline.release(group.holder(), group.id.toHex());
    m_changes.noteGroup(group.id.toHex());
}

std::vector<store::Peer> GroupSync::peersOf(const std::vector<e2ee::GroupPerson>& people) {
    std::vector<store::Peer> peers;
    for (const e2ee::GroupPerson& person : people) {
        auto peer = m_context.profile.peers().find(person.account);
        if (peer && isReachable(*peer) && std::ranges::count(peers, peer->id, &store::Peer::id) == 0)
            peers.push_back(std::move(*peer));
    }
    return peers;
}

store::Deliveries GroupSync::parcelsOf(const GroupView& group, const GroupLog& log,
                                       const std::function<bool(std::size_t)>& wanted,
                                       const std::optional<e2ee::GroupChangesBody::Timer>& timer) {
    store::Deliveries parcels;
    e2ee::GroupChangesBody body{group.id, {}, timer};
    qsizetype size = 0;
    const auto flush = [&] {
        parcels.push_back(m_outbox.parcel(m_outbox.compose(body)));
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
