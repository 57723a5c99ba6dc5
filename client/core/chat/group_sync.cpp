#include "client/core/chat/group_sync.h"

#include "client/core/model/team_log.h"
#include "client/e2ee/limits.h"

namespace sotto::core {
namespace {

using e2ee::GroupChange;
using e2ee::GroupLog;
using Item = e2ee::GroupChangesBody::Item;
using Kind = GroupChange::Kind;

/// As base64, this fits an envelope, and so does the largest change.
constexpr qsizetype ChangesPerMessageSize = qsizetype{256} * 1024;

qsizetype sizeOf(const Item& item) {
    return item.record.size() + item.title.size() + item.roster.value_or(QByteArray()).size() +
           item.claim.value_or(QByteArray()).size();
}

std::vector<e2ee::GroupPerson> peopleOf(const GroupView& group) {
    std::vector<e2ee::GroupPerson> people;
    std::ranges::transform(group.seats, std::back_inserter(people), &GroupView::Seat::person);
    return people;
}

/// The server fills the slot only if the team has put the owner out. Whoever has adopted the team needs its
/// record too.
bool bearsOutTakeover(store::Transaction<> tx, const Context& context, const GroupView& group,
                      const GroupChange& takeover) {
    // A newcomer has only the slots to go by.
    if (!group.isOpen() || takeover.epoch.term != group.epoch.term + 1)
        return !group.isOpen();
    const protocol::AccountId& author = takeover.author.account;
    const auto next = group.successor(tx);
    const TeamLog team = TeamLog::load(tx, context.crypto);
    return (group.isAdmin(author) || (next && next->account == author)) &&
           takeover.inPlaceOf != context.account.address.account &&
           (team.status.isAdopted ? team.hasBeenOut(takeover.inPlaceOf)
                                  : team.status.isGuest || team.status.id);
}

bool needsMembersWord(store::Transaction<store::PeerStore> tx, GroupLog& log, const GroupChange& change) {
    // A handover has the server's word instead, unless its slot is open to all.
    if (change.opensTerm() && change.epoch.term > 1)
        return false;
    const bool isNewOwner =
        change.kind == Kind::Checkpoint && change.epoch.term > log.state().start().epoch.term;
    const bool isOut = log.state().roster().find(change.author.account) == nullptr && !isNewOwner;
    return isOut || isByUnlinkedDevice(tx, change);
}

} // namespace

/// One message's changes, on their way into the log.
struct GroupSync::Taking {
    const Incoming& incoming;
    GroupView group;
    GroupLogs::Log log;
    /// Anyone can date a change back, so only a member's word shows that it was made in time.
    bool isVouchedFor = false;
    Outcome outcome;
    /// Those that have yet to be applied.
    e2ee::GroupChanges added;
    e2ee::GroupChanges completed;
    /// All that were new.
    QSet<e2ee::ChangeId> fresh;
    /// This device's own, which those changes did not know.
    e2ee::GroupChanges unseen;
    /// The first author whose change was left out for want of that word.
    std::optional<protocol::AccountId> doubted;
};

GroupSync::GroupSync(const Context& context, GroupLogs& logs, GroupSeating& seating, Handovers& handovers,
                     Outbox& outbox, Timeline& timeline)
    : m_context(context), m_logs(logs), m_seating(seating), m_handovers(handovers), m_outbox(outbox),
      m_timeline(timeline) {}

bool GroupSync::knows(Tx tx, const GroupView& group, const Incoming& message) {
    const e2ee::GroupRef& named = message.message.group.value();
    // Only the latest checkpoint comes with its roster, and a handover waits for the server's word.
    if (group.seats.empty() && !group.membership)
        return false;
    // Heads from before the checkpoint may never come.
    return named.heads == group.heads ||
           (named.epoch < group.epoch && group.seatOf(message.author.account) != nullptr) ||
           std::ranges::all_of(named.heads, [&](const e2ee::ChangeId& head) {
               return tx.groups().hasChange(group.conversation, head);
           });
}

bool GroupSync::hasNamed(Tx tx, const GroupView& group, const protocol::AccountId& account) {
    return m_logs.of(tx, group)->hasNamed(account);
}

void GroupSync::commit(Tx tx, GroupView& group, GroupChange change) {
    const bool isNew = change.kind == Kind::Create;
    const GroupLogs::Log log = isNew ? std::make_shared<GroupLog>() : m_logs.of(tx, group);
    const std::vector<e2ee::GroupPerson> newcomers =
        isNew || change.kind == Kind::Add ? change.people : std::vector<e2ee::GroupPerson>();
    change.author = m_context.account.address;
    change.time = m_context.clock.now();
    change.lamport = 1 + (isNew ? 0 : tx.conversations().lamportOf(group.conversation));
    log->place(change);
    change.sign(m_context.crypto, m_context.self(tx).devices, *m_context.account.signer(m_context.crypto));
    if (change.kind == Kind::HandOver) {
        offerHandover(tx, group, change);
        return;
    }

    const std::vector<e2ee::GroupPerson> earlierMembers = peopleOf(group);
    m_logs.forget(group);
    const GroupChange& added = log->add(std::move(change));
    group.id = added.groupId();
    m_seating.apply(tx, group, log, {&added});
    m_outbox.send(tx, parcelsOf(tx, group, {added.encoded}), peersOf(tx, earlierMembers));
    if (!newcomers.empty())
        m_outbox.send(tx, parcelsFor(tx, group, *log, newcomers.front().account), peersOf(tx, newcomers));
}

/// This device takes it as every other does: as a message that waits for the server's word.
void GroupSync::offerHandover(Tx tx, const GroupView& group, const GroupChange& handover) {
    m_outbox.send(tx, parcelsOf(tx, group, {handover.encoded}), peersOf(tx, peopleOf(group)));
    tx.groups().park(group.id,
                     {{m_context.self(tx).id, m_context.account.address.device},
                      m_outbox.compose(e2ee::GroupChangesBody{group.id, {handover.encoded}}).toJson()},
                     m_context.today());
    tx.afterCommit([this, handover] { m_handovers.statusOf(m_context.crypto, handover); });
}

void GroupSync::actAsOwner(Tx tx, GroupView& group, bool mayCheckpoint) {
    const e2ee::GroupPerson self{m_context.account.address.account, m_context.account.name};
    const auto next = mayCheckpoint && group.hasLostOwner(tx) ? group.successor(tx) : std::nullopt;
    const bool takesOver = next && next->account == self.account;
    if ((group.owner != self.account && !takesOver) || group.needsUpdate || group.isCatchingUp(tx))
        return;
    const GroupLogs::Log log = m_logs.of(tx, group);
    if (!log->holdsAll(group.heads))
        return;
    const bool hasLeft = group.seatOf(self.account) == nullptr;
    if (takesOver) {
        if (!m_handovers.isContested(group.id, group.epoch.term + 1))
            commit(tx, group, {.kind = Kind::HandOver, .people = {self}, .inPlaceOf = group.owner});
    } else if (hasLeft || group.epoch.term == 0) {
        // The user left while the group was being handed to them, or it is one of 0.1.
        const auto heir = hasLeft ? group.successor(tx) : self;
        if (heir && !m_handovers.isContested(group.id, group.epoch.term + 1))
            commit(tx, group, {Kind::HandOver, {*heir}});
    } else if (mayCheckpoint && group.membership == Membership::Member) {
        for (const e2ee::GroupPerson& person : peopleOf(group)) {
            if (store::soundValue(tx.peers().find(person.account)).role == protocol::TeamRole::Removed &&
                person.account != self.account)
                commit(tx, group, {Kind::Remove, {person}});
        }
        for (const e2ee::GroupPerson& person : log->revived())
            commit(tx, group, {Kind::Remove, {person}});
        if (log->wantsCheckpoint())
            commit(tx, group, {Kind::Checkpoint, {self}});
    }
}

GroupSync::Outcome GroupSync::take(Tx tx, const Incoming& incoming, const e2ee::GroupChangesBody& body) {
    const auto found = GroupView::find(tx, body.group);
    const GroupView before = found.value_or(GroupView{body.group});
    if ((incoming.author.blocked && !before.isOpen()) || protocol::isRoomId(body.group))
        return {};
    Taking taking{incoming, before, found ? m_logs.of(tx, before) : std::make_shared<GroupLog>(),
                  !before.isOpen() || before.seatOf(incoming.author.account) != nullptr};
    for (const Item& item : body.changes) {
        if (!takeOne(tx, taking, item))
            break;
    }
    applyTaken(tx, taking);

    const GroupView& group = taking.group;
    GroupLog& log = *taking.log;
    takeTimer(tx, incoming.author, body, group, log, before.isOpen());
    if (before.membership && taking.outcome.changed) {
        updateNewcomers(tx, before, taking);
        remindAbsentOwner(tx, before, group, log);
        repeatDeparture(tx, taking);
    }
    // Whoever that author has added must learn that it does not count.
    if (taking.doubted && group.seatOf(*taking.doubted) == nullptr)
        m_outbox.answer(tx, incoming.sender(), Writer().raw(group.id).raw(*taking.doubted).take(),
                        parcelsFor(tx, group, log, *taking.doubted));
    taking.outcome.incomplete = taking.outcome.incomplete && !taking.doubted;
    taking.outcome.lacksTitle = taking.outcome.changed && group.isOpen() && log.title().isEmpty();
    return taking.outcome;
}

bool GroupSync::takeOne(Tx tx, Taking& taking, const Item& item) {
    GroupLog& log = *taking.log;
    const auto parsed = GroupChange::parse(m_context.crypto, item);
    if (!parsed || parsed->groupId() != taking.group.id)
        return false;
    if (log.find(parsed->id) != nullptr) {
        if (const GroupChange* completed = log.complete(*parsed)) {
            m_logs.forget(taking.group);
            taking.completed.push_back(completed);
        }
        return true;
    }
    auto change = GroupChange::verify(m_context.crypto, item);
    if (!change)
        return false;
    const protocol::AccountId& sender = taking.incoming.author.account;
    const bool isLimited = taking.group.isOpen() && !taking.incoming.isOwn() && !taking.group.isAdmin(sender);
    if ((isLimited || change->author.account == sender) && log.isFlood(*change))
        return true;
    if (!taking.isVouchedFor && needsMembersWord(tx, log, *change)) {
        taking.doubted = taking.doubted.value_or(change->author.account);
        return true;
    }
    if (const auto checked = log.check(*change); !checked) {
        taking.outcome.incomplete = checked.is(ErrorCode::UnknownGroup);
        return false;
    }
    if (isLimited && log.isByNobody(*change))
        return true;
    if (change->isTakeover()) {
        if (taking.group.isOpen())
            applyTaken(tx, taking);
        taking.outcome.waits = !bearsOutTakeover(tx, m_context, taking.group, *change);
        if (taking.outcome.waits)
            return false;
    }
    if (change->kind == Kind::HandOver) {
        const Handovers::Status status = m_handovers.statusOf(m_context.crypto, *change);
        taking.outcome.waits = status == Handovers::Status::Open;
        if (status != Handovers::Status::Won)
            return false;
    }
    // Whether the changes so far count can no longer be told after a checkpoint.
    if (change->isCheckpoint() && taking.group.isOpen())
        applyTaken(tx, taking);
    const auto noteUnseen = [&](const std::vector<e2ee::ChangeId>& heads) {
        const e2ee::GroupChanges beside = ownChangesBeside(log, heads);
        taking.unseen.insert(taking.unseen.end(), beside.begin(), beside.end());
    };
    if (taking.group.membership && !change->isOld)
        noteUnseen(change->parents);
    m_logs.forget(taking.group);
    taking.fresh.insert(change->id);
    const GroupChange& added = log.add(std::move(*change));
    taking.added.push_back(&added);
    // What only a losing checkpoint had taken in is news again.
    if (taking.group.membership && added.isCheckpoint() && log.state().start().epoch == added.epoch)
        noteUnseen({added.id});
    return true;
}

void GroupSync::applyTaken(Tx tx, Taking& taking) {
    if (taking.added.empty() && taking.completed.empty())
        return;
    m_seating.apply(tx, taking.group, taking.log, std::exchange(taking.added, {}),
                    std::exchange(taking.completed, {}));
    taking.outcome.changed = true;
}

e2ee::GroupChanges GroupSync::ownChangesBeside(GroupLog& log,
                                               const std::vector<e2ee::ChangeId>& heads) const {
    const e2ee::GroupState& state = log.state();
    e2ee::GroupChanges own;
    if (std::ranges::is_permutation(heads, state.heads()))
        return own;
    std::ranges::copy_if(state.changes(), std::back_inserter(own),
                         [this](const GroupChange* one) { return one->author == m_context.account.address; });
    const QSet<e2ee::ChangeId> seen =
        own.empty() ? QSet<e2ee::ChangeId>() : e2ee::ancestorsOf(heads, state.changes());
    std::erase_if(own, [&](const GroupChange* one) { return seen.contains(one->id); });
    return own;
}

/// Those whom the user added while someone else made these changes were not sent them. Nor were the user's
/// own changes sent to those whom these bring back, who may think that the user's addition was void.
void GroupSync::updateNewcomers(Tx tx, const GroupView& before, const Taking& taking) {
    const GroupView& group = taking.group;
    GroupLog& log = *taking.log;
    std::vector<e2ee::GroupPerson> people;
    for (const GroupChange* own : taking.unseen) {
        // Those whom these very changes put out must learn of it; whoever stays out learns nothing.
        std::ranges::copy_if(own->people, std::back_inserter(people), [&](const e2ee::GroupPerson& person) {
            return own->kind == Kind::Add && before.seatOf(person.account) != nullptr;
        });
    }
    for (const e2ee::Seat& seat : log.state().roster().seats) {
        if (before.seatOf(seat.person.account) != nullptr)
            continue;
        const GroupChange* origin = log.origin(seat);
        const bool countsAgain = origin != nullptr && !taking.fresh.contains(origin->id) &&
                                 origin->author.account == m_context.account.address.account;
        if (countsAgain || !taking.unseen.empty())
            people.push_back(seat.person);
    }
    for (const store::Peer& peer : peersOf(tx, people))
        m_outbox.send(tx, parcelsFor(tx, group, log, peer.account), {peer});
}

/// The members dropped it if they had removed the user already, and a clock that was ahead makes it outlast
/// a later addition.
void GroupSync::repeatDeparture(Tx tx, const Taking& taking) {
    const protocol::AccountId& self = m_context.account.address.account;
    GroupLog& log = *taking.log;
    const auto addsUser = [&](const e2ee::ChangeId& id) {
        return log.find(id)->kind == Kind::Add && log.find(id)->concerns(self);
    };
    if (taking.group.isOpen() || std::ranges::none_of(taking.fresh, addsUser))
        return;
    for (const GroupChange* change : log.state().changes()) {
        if (change->kind == Kind::Leave && change->author.account == self && log.counts(*change))
            m_outbox.send(tx, parcelsOf(tx, taking.group, {change->encoded}),
                          peersOf(tx, peopleOf(taking.group)));
    }
}

/// Nothing more is sent to someone who is out, so one who left while the group was being handed to them may
/// not know that it is theirs to pass on.
void GroupSync::remindAbsentOwner(Tx tx, const GroupView& before, const GroupView& group, GroupLog& log) {
    const bool wasAbsent = before.owner == group.owner && before.seatOf(group.owner) == nullptr;
    if (wasAbsent || group.seatOf(group.owner) != nullptr)
        return;
    if (const auto next = group.successor(tx); next && next->account == m_context.account.address.account)
        m_outbox.send(tx, parcelsFor(tx, group, log, group.owner), peersOf(tx, {{group.owner}}));
}

Audience GroupSync::asWrittenTo(Tx tx, Audience audience, const e2ee::Message& message) {
    if (!audience.group || !message.group || message.group->heads == audience.group->heads)
        return audience;
    const QSet<protocol::AccountId> known = m_logs.of(tx, *audience.group)->membersKnownTo(*message.group);
    std::erase_if(audience.group->seats,
                  [&](const GroupView::Seat& seat) { return !known.contains(seat.person.account); });
    return audience;
}

e2ee::GroupQuestionBody GroupSync::question(Tx tx, const e2ee::GroupId& id) {
    const auto group = GroupView::find(tx, id);
    return {id, group && group->epoch.term == 0};
}

void GroupSync::answer(Tx tx, const Incoming& incoming, const e2ee::GroupQuestionBody& question) {
    if (const auto group = GroupView::find(tx, question.group))
        tellChanges(tx, incoming.author, incoming.device, *group,
                    question.unowned ? std::optional(e2ee::GroupRef()) : std::nullopt);
}

void GroupSync::correct(Tx tx, const Incoming& message, const GroupView& group) {
    if (group.membership && message.message.group->heads != group.heads)
        tellChanges(tx, message.author, message.device, group, message.message.group);
}

void GroupSync::tellChanges(Tx tx, const store::Peer& to, protocol::DeviceId device, const GroupView& group,
                            const std::optional<e2ee::GroupRef>& known) {
    if (group.room)
        return;
    // What a message's heads lack is less than a question asks for, and must not take that answer's place.
    m_outbox.answer(tx, {to.id, device},
                    Writer().raw(group.id).flag(known.has_value()).flag(known && known->heads.empty()).take(),
                    parcelsFor(tx, group, *m_logs.of(tx, group), to.account, known));
}

std::optional<e2ee::GroupChangesBody::Timer> GroupSync::timerOf(Tx tx, const GroupView& group) {
    const store::Conversation conversation = tx.conversations().get(group.conversation);
    if (conversation.timerSetAt == 0)
        return std::nullopt;
    return e2ee::GroupChangesBody::Timer{conversation.timer, conversation.timerSetAt};
}

/// It names nobody who set it, so it is taken only with the user's addition, or from the admin who made that.
void GroupSync::takeTimer(Tx tx, const store::Peer& sender, const e2ee::GroupChangesBody& body,
                          const GroupView& group, GroupLog& log, bool wasMember) {
    if (!body.timer || !group.isOpen() || group.seatOf(sender.account) == nullptr)
        return;
    const e2ee::Seat* own = log.state().roster().find(m_context.account.address.account);
    const GroupChange* origin = own != nullptr && wasMember ? log.origin(*own) : nullptr;
    if (!wasMember || (origin != nullptr && origin->author.account == sender.account &&
                       (!group.timerForAdmins || group.isAdmin(sender.account))))
        m_timeline.learnTimer(tx, Audience::of(tx, group), body.timer->lifetime, body.timer->setAt);
}

void GroupSync::passOnTimer(Tx tx, const GroupView& group, const std::vector<e2ee::ChangeId>& heads) {
    if (heads == group.heads)
        return;
    const GroupLogs::Log log = m_logs.of(tx, group);
    std::vector<e2ee::GroupPerson> newcomers;
    for (const GroupChange* own : ownChangesBeside(*log, heads)) {
        std::ranges::copy_if(own->people, std::back_inserter(newcomers),
                             [&](const e2ee::GroupPerson& person) {
                                 return own->kind == Kind::Add && group.seatOf(person.account) != nullptr;
                             });
    }
    for (const store::Peer& newcomer : peersOf(tx, newcomers))
        m_outbox.send(tx, newcomer, e2ee::GroupChangesBody{group.id, {}, timerOf(tx, group)});
}

std::vector<store::Peer> GroupSync::peersOf(Tx tx, const std::vector<e2ee::GroupPerson>& people) {
    std::vector<store::Peer> peers;
    for (const e2ee::GroupPerson& person : people) {
        auto peer = tx.peers().find(person.account);
        if (peer && !peer->isDismissed() && std::ranges::count(peers, peer->id, &store::Peer::id) == 0)
            peers.push_back(std::move(*peer));
    }
    return peers;
}

store::Deliveries GroupSync::parcelsFor(Tx tx, const GroupView& group, GroupLog& log,
                                        const protocol::AccountId& reader,
                                        const std::optional<e2ee::GroupRef>& known) {
    // An owner who has left has yet to choose an heir.
    if (group.seatOf(reader) != nullptr || reader == group.owner)
        return parcelsOf(tx, group, log.itemsOf(log.forMember(known)), timerOf(tx, group));
    const e2ee::GroupChanges proof = log.forOutsider(reader);
    const bool hasIt = known && !proof.empty() && std::ranges::count(known->heads, proof.back()->id) > 0;
    return hasIt ? store::Deliveries() : parcelsOf(tx, group, log.itemsOf(proof));
}

store::Deliveries GroupSync::parcelsOf(Tx tx, const GroupView& group, const std::vector<Item>& items,
                                       const std::optional<e2ee::GroupChangesBody::Timer>& timer) {
    std::vector<e2ee::GroupChangesBody> bodies;
    qsizetype size = 0;
    for (const Item& item : items) {
        if (size += sizeOf(item); bodies.empty() || size > ChangesPerMessageSize) {
            bodies.push_back({group.id, {}, timer});
            size = sizeOf(item);
        }
        bodies.back().changes.push_back(item);
    }
    store::Deliveries parcels;
    for (e2ee::GroupChangesBody& body : bodies) {
        parcels.push_back(m_outbox.parcel(tx, m_outbox.compose(std::move(body))));
        parcels.back().conversation = group.conversation;
    }
    return parcels;
}

} // namespace sotto::core
