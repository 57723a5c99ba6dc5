#include "client/core/chat/group_sync.h"

#include "client/core/model/limits.h"
#include "client/core/model/team_log.h"
#include "client/e2ee/limits.h"

namespace sotto::core {
namespace {

using e2ee::GroupChange;
using e2ee::GroupLog;
using Item = e2ee::GroupChangesBody::Item;
using Kind = GroupChange::Kind;

/// The server fills the slot only if the team has put the owner out. Whoever has adopted the team needs its
/// record too.
bool bearsOutTakeover(store::Transaction<> tx, const Context& context, const GroupView& group,
                      const GroupChange& takeover, const Incoming& incoming) {
    // A newcomer has only the slots to go by.
    if (!group.isOpen())
        return true;
    const auto next = group.successor(tx);
    const auto mayTakeOver = [&](const protocol::AccountId& account) {
        return account != takeover.inPlaceOf &&
               (group.isAdmin(account) || (next && next->account == account));
    };
    const TeamLog team = TeamLog::load(tx, context.crypto);
    // The changes that made its author the next in line may have passed this device by.
    const bool isPassedOn =
        !incoming.isShutOut() && (incoming.isOwn() || mayTakeOver(incoming.author.account));
    return (mayTakeOver(takeover.author.account) || isPassedOn) &&
           takeover.inPlaceOf != context.account.address.account &&
           (team.status.isAdopted ? team.hasBeenOut(takeover.inPlaceOf)
                                  : team.status.isGuest || team.status.id);
}

QString strangersSetting(const store::Peer& sender) {
    return "strangers listed by "_L1 + sender.account.toHex();
}

qint64 strangersListedBy(store::Transaction<store::SettingStore> tx, const store::Peer& sender) {
    return tx.settings().get(strangersSetting(sender)).view().toByteArray().toLongLong();
}

bool needsMembersWord(store::Transaction<store::PeerStore> tx, GroupLog& log, const GroupChange& change) {
    // A handover has the server's word instead, unless its slot is open to all.
    if (change.opensTerm() && change.epoch.term > 1)
        return false;
    const bool isNewOwner =
        change.kind == Kind::Checkpoint && change.epoch.term > log.state().start().epoch.term;
    // An owner who has left can still hand over.
    const bool isOwnersHandover = change.opensTerm() && change.author.account == log.state().roster().owner;
    const bool isOut =
        log.state().roster().find(change.author.account) == nullptr && !isNewOwner && !isOwnersHandover;
    return isOut || isByUnlinkedDevice(tx, change);
}

/// The members, and all whom an admin has named since the checkpoint.
std::vector<e2ee::GroupPerson> peopleOf(GroupLog& log) {
    std::vector<e2ee::GroupPerson> people;
    std::ranges::transform(log.state().roster().seats, std::back_inserter(people), &e2ee::Seat::person);
    for (const GroupChange* change : log.state().changes()) {
        if (log.mayHaveBeenAdmin(change->author.account))
            std::ranges::copy(change->people, std::back_inserter(people));
    }
    return people;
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
    /// It brings the owner's word that the user is out.
    bool isClosed = false;
    GroupBriefing::News news;
    /// The authors of the changes that were left out for want of that word.
    std::vector<protocol::AccountId> doubted;
    /// The last of those that is a checkpoint of the user's.
    std::optional<e2ee::Epoch> doubtedOwn;
    /// The last of a handover for a term that has another here, and of the checkpoints that build on it.
    std::optional<e2ee::Epoch> foreign;

    void doubt(const GroupChange& change, const protocol::AccountId& user) {
        doubted.push_back(change.author.account);
        if (change.isCheckpoint() && change.author.account == user)
            doubtedOwn = change.epoch;
    }
};

GroupSync::GroupSync(const Context& context, GroupLogs& logs, GroupSeating& seating, GroupBriefing& briefing,
                     Handovers& handovers, Outbox& outbox, Timeline& timeline)
    : m_context(context), m_logs(logs), m_seating(seating), m_briefing(briefing), m_handovers(handovers),
      m_outbox(outbox), m_timeline(timeline) {}

bool GroupSync::knows(Tx tx, const GroupView& group, const Incoming& message) {
    const e2ee::GroupRef& named = message.message.group.value();
    // Only the latest checkpoint comes with its roster, and a handover waits for the server's word.
    if (group.seats.empty() && !group.membership)
        return false;
    if (isAcrossSplit(group, message, named.epoch))
        return true;
    // They can no longer be asked, and their last changes do not count.
    if (message.author.gone && message.isShutOut() && group.seatOf(message.author.account) != nullptr)
        return true;
    // Heads from before the checkpoint may never come.
    const bool isOut = group.membership && !group.isOpen();
    return named.heads == group.heads ||
           (named.epoch < group.epoch && (isOut || group.seatOf(message.author.account) != nullptr)) ||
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
    const std::vector<e2ee::GroupPerson> readers = group.people();
    const std::vector<e2ee::GroupPerson> former =
        change.kind == Kind::Checkpoint ? peopleOf(*log) : std::vector<e2ee::GroupPerson>();
    m_logs.forget(group);
    const GroupChange& added = log->add(std::move(change));
    group.id = added.groupId();
    m_seating.apply(tx, group, log, {&added});
    m_briefing.announce(tx, group, added, readers);
    m_briefing.brief(tx, group, *log, newcomers);
    m_briefing.tellThoseOut(tx, group, *log, former);
}

/// This device takes it as every other does: as a message that waits for the server's word.
void GroupSync::offerHandover(Tx tx, const GroupView& group, const GroupChange& handover) {
    m_briefing.announce(tx, group, handover, group.people());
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
    } else if (hasLeft || (group.epoch.term == 0 && mayCheckpoint)) {
        // The user left while the group was being handed to them, or it is one of 0.1.
        const auto heir = hasLeft ? group.successor(tx) : self;
        if (heir && !m_handovers.isContested(group.id, group.epoch.term + 1))
            commit(tx, group, {Kind::HandOver, {*heir}});
    } else if (mayCheckpoint && group.membership == Membership::Member) {
        for (const e2ee::GroupPerson& person : group.people()) {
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
    const bool isUnasked = before.membership != Membership::Member && !incoming.isOwn() &&
                           incoming.author.relation != store::Relation::Accepted;
    if (isUnasked && strangersListedBy(tx, incoming.author) >= MaxStrangersListed)
        return {.waits = before.isOpen()};
    const store::PeerId lastPeer = tx.peers().lastId();
    Taking taking{incoming, before, found ? m_logs.of(tx, before) : std::make_shared<GroupLog>(),
                  !before.isOpen() || before.seatOf(incoming.author.account) != nullptr};
    for (const Item& item : body.changes) {
        if (!takeOne(tx, taking, item))
            break;
    }
    if (body.closes)
        takeClosing(taking, *body.closes);
    applyTaken(tx, taking);
    if (const qint64 added = tx.peers().lastId() - lastPeer; isUnasked && added > 0)
        tx.settings().set(strangersSetting(incoming.author),
                          QByteArray::number(strangersListedBy(tx, incoming.author) + added));

    const GroupView& group = taking.group;
    GroupLog& log = *taking.log;
    takeTimer(tx, incoming.author, body, group, log, before.isOpen());
    if (before.membership && taking.outcome.changed)
        m_briefing.followUp(tx, before, group, log, taking.news);
    // Whoever that author has added must learn that it does not count.
    if (!taking.doubted.empty() && group.seatOf(taking.doubted.front()) == nullptr)
        m_briefing.tellOfDoubt(tx, incoming, group, log, taking.doubted.front());
    if (taking.foreign && group.seatOf(incoming.author.account) != nullptr) {
        e2ee::Epoch& known = m_foreignEpochs[{group.id, {incoming.author.account, incoming.device}}];
        taking.outcome.showsSplit = known < *taking.foreign;
        known = std::max(known, *taking.foreign);
    }
    taking.outcome.incomplete = taking.outcome.incomplete && taking.doubted.empty();
    if (body.out && group.isOpen() && !incoming.author.blocked && log.hasNamed(incoming.author.account))
        m_briefing.doubt(tx, group, log, incoming.author.account == group.owner);
    if (body.checkpoint && group.seatOf(incoming.author.account) == nullptr)
        answerDoubter(tx, taking, *body.checkpoint);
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
    if (parsed->opensTerm() && parsed->epoch.term <= log.termCount()) {
        taking.foreign = parsed->epoch;
        return true;
    }
    // That of a group of 0.1, which a newcomer may have begun without.
    if (parsed->kind == Kind::Create && !log.isEmpty())
        return true;
    auto change = GroupChange::verify(m_context.crypto, item);
    if (!change)
        return false;
    const protocol::AccountId& sender = taking.incoming.author.account;
    const bool isLimited = taking.group.isOpen() && !taking.incoming.isOwn() && !taking.group.isAdmin(sender);
    if ((isLimited || change->author.account == sender) && log.isFlood(*change))
        return true;
    taking.isVouchedFor = taking.isVouchedFor || log.state().roster().find(sender) != nullptr;
    if (!taking.isVouchedFor && needsMembersWord(tx, log, *change)) {
        taking.doubt(*change, m_context.account.address.account);
        return true;
    }
    if (const auto checked = log.check(*change); !checked) {
        if (taking.foreign && change->isCheckpoint())
            taking.foreign = change->epoch;
        if (taking.foreign || isAcrossSplit(taking.group, taking.incoming, change->epoch))
            return true;
        taking.outcome.incomplete = checked.is(ErrorCode::UnknownGroup);
        return false;
    }
    if (isLimited && log.isByNobody(*change))
        return true;
    if (change->kind == Kind::HandOver && !hasWon(tx, taking, *change))
        return false;
    add(tx, taking, std::move(*change));
    return true;
}

bool GroupSync::hasWon(Tx tx, Taking& taking, const GroupChange& handover) {
    if (handover.isTakeover()) {
        if (taking.group.isOpen())
            applyTaken(tx, taking);
        taking.outcome.waits = !bearsOutTakeover(tx, m_context, taking.group, handover, taking.incoming);
        if (taking.outcome.waits)
            return false;
    }
    const Handovers::Status status = m_handovers.statusOf(m_context.crypto, handover);
    taking.outcome.waits = status == Handovers::Status::Open;
    return status == Handovers::Status::Won;
}

void GroupSync::add(Tx tx, Taking& taking, GroupChange change) {
    GroupLog& log = *taking.log;
    // Whether the changes so far count can no longer be told after a checkpoint.
    if (change.isCheckpoint() && taking.group.isOpen())
        applyTaken(tx, taking);
    const auto noteUnseen = [&](const std::vector<e2ee::ChangeId>& heads) {
        const e2ee::GroupChanges beside = m_briefing.ownChangesBeside(log, heads);
        taking.news.unseen.insert(taking.news.unseen.end(), beside.begin(), beside.end());
    };
    if (taking.group.membership && !change.isOld)
        noteUnseen(change.parents);
    if (change.isCheckpoint() && change.epoch >= log.epoch() &&
        change.author.account == m_context.account.address.account)
        std::ranges::copy(peopleOf(log), std::back_inserter(taking.news.former));
    m_logs.forget(taking.group);
    taking.news.fresh.insert(change.id);
    const GroupChange& added = log.add(std::move(change));
    taking.added.push_back(&added);
    // What only a losing checkpoint had taken in is news again.
    if (taking.group.membership && added.isCheckpoint() && log.state().start().epoch == added.epoch)
        noteUnseen({added.id});
}

bool GroupSync::isAcrossSplit(const GroupView& group, const Incoming& from, const e2ee::Epoch& epoch) const {
    const auto foreign = m_foreignEpochs.find({group.id, {from.author.account, from.device}});
    return foreign != m_foreignEpochs.end() && group.epoch < epoch && epoch <= foreign->second;
}

void GroupSync::applyTaken(Tx tx, Taking& taking) {
    if (taking.added.empty() && taking.completed.empty() && !taking.isClosed)
        return;
    m_seating.apply(tx, taking.group, taking.log, std::exchange(taking.added, {}),
                    std::exchange(taking.completed, {}));
    taking.outcome.changed = true;
}

void GroupSync::takeClosing(Taking& taking, const e2ee::Epoch& closed) const {
    GroupLog& log = *taking.log;
    const e2ee::Roster& roster = log.state().roster();
    if (closed != log.epoch() || closed == taking.group.closedAt ||
        roster.find(m_context.account.address.account) == nullptr ||
        (taking.incoming.author.account != roster.owner && !taking.incoming.isOwn()))
        return;
    taking.group.closedAt = closed;
    taking.isClosed = true;
}

/// The sender has shown why they see themselves in, and they are out all the same.
void GroupSync::answerDoubter(Tx tx, Taking& taking, const e2ee::Epoch& theirs) {
    GroupView& group = taking.group;
    GroupLog& log = *taking.log;
    if (taking.incoming.author.blocked)
        return;
    if (log.ownerAt(theirs) != m_context.account.address.account) {
        disownLostPrimary(tx, taking, theirs);
        return;
    }
    if (taking.outcome.incomplete || taking.outcome.waits || group.needsUpdate || group.isCatchingUp(tx) ||
        !log.holdsAll(group.heads))
        return;
    // A stranger must not learn that the user knows this group.
    if (!log.hasNamed(taking.incoming.author.account) &&
        std::ranges::none_of(taking.doubted, std::bind_front(&GroupLog::mayHaveBeenAdmin, &log)))
        return;
    // No checkpoint is due that would leave them out, if an admin's device has added them and was unlinked,
    // or if theirs has lost to one with the same stamp.
    const bool needsCheckpoint =
        std::ranges::any_of(taking.doubted, std::bind_front(&GroupView::isAdmin, &group)) ||
        log.checkpointsOf(theirs).size() > 1;
    if (theirs == group.epoch && needsCheckpoint)
        tryCheckpoint(tx, group, log);
    if (theirs < group.epoch)
        m_briefing.close(tx, taking.incoming, group, *m_logs.of(tx, group), theirs);
}

/// Only the primary that this one replaced has let the sender in, and no member is left to bear that out.
void GroupSync::disownLostPrimary(Tx tx, Taking& taking, const e2ee::Epoch& theirs) {
    GroupView& group = taking.group;
    const bool isRestored = m_context.account.isPrimary() && m_context.account.address.device > 1;
    if (!isRestored || taking.doubtedOwn != theirs || !group.isOpen() ||
        Audience::of(tx, group).hasOtherMember(tx, m_context))
        return;
    // Otherwise a sibling could still bring theirs, and this side would see them in.
    if (group.epoch <= theirs && theirs < e2ee::Epoch{group.epoch.term, m_context.clock.now().count()})
        tryCheckpoint(tx, group, *taking.log);
    m_briefing.close(tx, taking.incoming, group, *m_logs.of(tx, group), theirs);
}

void GroupSync::tryCheckpoint(Tx tx, GroupView& group, GroupLog& log) {
    const e2ee::GroupPerson self{m_context.account.address.account, m_context.account.name};
    if (m_context.account.isPrimary() && group.owner == self.account &&
        group.membership == Membership::Member && log.holdsAll(group.heads) && log.allowsCheckpoint() &&
        log.revived().empty())
        commit(tx, group, {Kind::Checkpoint, {self}});
}

bool GroupSync::pursueHandover(Tx tx, const e2ee::GroupChangesBody& body) {
    const auto group = GroupView::find(tx, body.group);
    if (!group || !group->isOpen() || body.changes.size() != 1 || body.timer || body.checkpoint || body.out ||
        body.closes)
        return false;
    const auto change = GroupChange::parse(m_context.crypto, body.changes.front());
    return change && change->kind == Kind::HandOver && !m_handovers.giveUpIfRefused(change->id);
}

Audience GroupSync::asWrittenTo(Tx tx, Audience audience, const e2ee::Message& message) {
    if (!audience.group || !message.group || message.group->heads == audience.group->heads)
        return audience;
    const QSet<protocol::AccountId> known = m_logs.of(tx, *audience.group)->membersKnownTo(*message.group);
    std::erase_if(audience.group->seats,
                  [&](const GroupView::Seat& seat) { return !known.contains(seat.person.account); });
    return audience;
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

} // namespace sotto::core
