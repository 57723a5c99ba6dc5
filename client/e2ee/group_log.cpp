#include "client/e2ee/group_log.h"

#include "client/e2ee/limits.h"
#include "client/e2ee/old_groups.h"

namespace sotto::e2ee {
namespace {

using Kind = GroupChange::Kind;

constexpr Stamp MaxLateLead = Stamp{1} << 12;

} // namespace

Result<> GroupLog::check(const GroupChange& change) {
    if (change.isCheckpoint())
        return checkCheckpoint(change);
    if (change.kind == Kind::Create)
        return isEmpty() ? Result<>() : ErrorCode::Malformed;
    if (isEmpty() || change.epoch > epoch())
        return ErrorCode::UnknownGroup;
    if (change.isOld && m_all.size() >= MaxOldChanges && m_base == nullptr)
        return ErrorCode::Malformed;
    return change.epoch == epoch() ? checkParents(change) : checkLate(change);
}

bool GroupLog::holdsAll(const std::vector<ChangeId>& ids) const {
    return std::ranges::all_of(ids, [this](const ChangeId& id) { return m_byId.contains(id); });
}

/// Only what every member is sent will do as a parent, or nobody else could take its child.
Result<> GroupLog::checkParents(const GroupChange& change) {
    Stamp highest = 0;
    for (const ChangeId& id : change.parents) {
        const GroupChange* parent = find(id);
        if (parent == nullptr || !(parent->isOld && m_base == nullptr ? true
                                   : parent->isCheckpoint()           ? parent->epoch == epoch()
                                                                      : state().holds(id)))
            return ErrorCode::UnknownGroup;
        highest = std::max(highest, parent->stamp);
    }
    const bool follows = change.stamp > highest && change.stamp <= std::max(LastClockStamp, highest + 1);
    return follows || change.isOld ? Result<>() : ErrorCode::Malformed;
}

/// A checkpoint takes in all of a device's changes up to a stamp, so none before this one may be missing.
Result<> GroupLog::checkLate(const GroupChange& change) const {
    if (change.stamp > std::max(LastClockStamp, epoch().stamp) + MaxLateLead)
        return ErrorCode::Malformed;
    const Seat* seat = m_baseRoster.find(change.author.account);
    const auto held = m_stamps.find(change.author);
    const bool isNext = seat == nullptr || !seat->isAdmin() ||
                        change.previous <= seat->floorOf(change.author.device) ||
                        (held != m_stamps.end() && held->second.contains(change.previous));
    return isNext ? Result<>() : ErrorCode::UnknownGroup;
}

Result<> GroupLog::checkCheckpoint(const GroupChange& change) const {
    const qint64 signedIn = change.epoch.term - (change.opensTerm() ? 1 : 0);
    if (signedIn > std::ssize(m_terms))
        return ErrorCode::UnknownGroup;
    if (change.opensTerm() ? signedIn < std::ssize(m_terms) : !change.roster())
        return ErrorCode::Malformed;
    if (signedIn > 0)
        return m_terms[signedIn - 1]->concerns(change.isTakeover() ? change.inPlaceOf : change.author.account)
                   ? Result<>()
                   : ErrorCode::NotTheOwner;

    // A group of 0.1. Whoever joins it later has only the server's slot to go by.
    GroupChanges old = oldChanges();
    if (old.empty())
        return {};
    if (!holdsAll(change.parents))
        return ErrorCode::UnknownGroup;
    const QSet<ChangeId> seen = ancestorsOf(change.parents, old);
    std::erase_if(old, [&](const GroupChange* one) { return !seen.contains(one->id); });
    return settleOldGroup(old).roster.owner == change.author.account ? Result<>() : ErrorCode::NotTheOwner;
}

const GroupChange& GroupLog::add(GroupChange change) {
    GroupChange& added = m_all.emplace_back(std::move(change));
    m_byId.insert(added.id, &added);
    const bool admits = added.isOld || m_admins.contains(added.author.account);
    for (const GroupPerson& person : added.people) {
        m_named.insert(person.account);
        if (admits)
            m_admitted.insert(person.account);
        if (added.isOld || (admits && added.kind == Kind::Promote))
            m_admins.insert(person.account);
    }
    if (added.isOld || added.isCheckpoint()) {
        m_admitted.insert(added.author.account);
        m_admins.insert(added.author.account);
    }
    if (!added.title.isEmpty())
        m_titles.insert(added.titleHash, &added);
    if (added.opensTerm() && added.epoch.term == std::ssize(m_terms) + 1)
        m_terms.push_back(&added);
    if (added.kind == Kind::Checkpoint)
        m_checkpoints.insert(added.stamp, &added);
    if (added.isCheckpoint()) {
        offerBase(added);
        return added;
    }
    m_stamps[added.author].insert(added.stamp);
    if (m_state && ((added.isOld && m_base == nullptr) || !m_state->extend(added)))
        m_state.reset();
    return added;
}

void GroupLog::offerBase(const GroupChange& checkpoint) {
    auto roster = checkpoint.roster();
    if (!roster)
        return;
    for (const Seat& seat : roster->seats) {
        m_named.insert(seat.person.account);
        m_admitted.insert(seat.person.account);
        if (seat.isAdmin())
            m_admins.insert(seat.person.account);
    }
    if (m_base != nullptr && std::tie(checkpoint.epoch, checkpoint.id) < std::tie(m_base->epoch, m_base->id))
        return;
    m_base = &checkpoint;
    m_baseRoster = std::move(*roster);
    m_state.reset();
}

const GroupChange* GroupLog::complete(const GroupChange& copy) {
    GroupChange* change = m_byId.value(copy.id);
    const bool takesTitle = change->title.isEmpty() && !copy.title.isEmpty();
    const bool takesRoster = !change->encoded.roster && copy.encoded.roster;
    if (takesTitle) {
        change->title = copy.title;
        change->encoded.title = copy.encoded.title;
        m_titles.insert(change->titleHash, change);
    }
    if (takesRoster) {
        change->encoded.roster = copy.encoded.roster;
        offerBase(*change);
    }
    return takesTitle || takesRoster ? change : nullptr;
}

GroupChanges GroupLog::checkpointsOf(const Epoch& epoch) const {
    GroupChanges found;
    std::ranges::copy_if(m_checkpoints.values(epoch.stamp), std::back_inserter(found),
                         [&](const GroupChange* one) { return one->epoch == epoch; });
    return found;
}

std::optional<protocol::AccountId> GroupLog::ownerAt(const Epoch& epoch) const {
    if (m_terms.empty() || epoch.term > termCount())
        return std::nullopt;
    if (epoch.term == 0)
        return oldChanges().empty() ? std::nullopt : std::optional(m_terms.front()->author.account);
    const GroupChange& opening = *m_terms[epoch.term - 1];
    return opening.epoch == epoch || !checkpointsOf(epoch).empty()
               ? std::optional(opening.people.front().account)
               : std::nullopt;
}

std::optional<Roster> GroupLog::rosterAt(const Epoch& epoch) const {
    const auto found = std::ranges::find_if(m_all, [&](const GroupChange& change) {
        return change.isCheckpoint() && change.epoch == epoch && change.encoded.roster;
    });
    return found != m_all.end() ? found->roster() : std::nullopt;
}

GroupChanges GroupLog::all() const {
    GroupChanges changes;
    for (const GroupChange& change : m_all)
        changes.push_back(&change);
    return changes;
}

GroupChanges GroupLog::oldChanges() const {
    GroupChanges old = all();
    std::erase_if(old, [](const GroupChange* change) { return !change->isOld; });
    return old;
}

const GroupState& GroupLog::state() {
    if (m_state)
        return *m_state;
    GroupChanges changes;
    for (const GroupChange& change : m_all) {
        if (!change.isCheckpoint() && (m_base != nullptr || !change.isOld))
            changes.push_back(&change);
    }
    if (m_base != nullptr)
        return m_state.emplace(GroupState::Start{m_base->epoch, m_baseRoster, {m_base->id}, m_base->id},
                               std::move(changes));
    OldGroup old = settleOldGroup(oldChanges());
    m_oldCounting = std::move(old.counting);
    return m_state.emplace(GroupState::Start{{}, std::move(old.roster), std::move(old.heads), old.titledBy},
                           std::move(changes));
}

bool GroupLog::counts(const GroupChange& change) {
    return state().counts(change.id) || change.opensTerm() ||
           (m_base == nullptr && m_oldCounting.contains(change.id));
}

const GroupChange* GroupLog::titleHolder() {
    const GroupChange* setter = find(state().titledBy());
    return setter != nullptr ? m_titles.value(setter->titleHash) : nullptr;
}

QString GroupLog::title() {
    const GroupChange* holder = titleHolder();
    return holder != nullptr ? holder->title : QString();
}

Stamp GroupLog::latestStamp() {
    Stamp latest = 0;
    for (const ChangeId& head : state().heads())
        latest = std::max(latest, find(head)->stamp);
    for (const Seat& seat : state().roster().seats)
        latest = std::max(latest, seat.since);
    return latest;
}

const GroupChange* GroupLog::origin(const Seat& seat) {
    const protocol::AccountId& account = seat.person.account;
    const auto found = std::find_if(m_all.rbegin(), m_all.rend(), [&](const GroupChange& change) {
        if (change.kind > Kind::Add || change.stamp != seat.since ||
            (state().holds(change.id) && !counts(change)))
            return false;
        // A creation names its owner, even without its roster.
        return change.concerns(account) || change.seats(account);
    });
    return found != m_all.rend() ? &*found : nullptr;
}

QSet<protocol::AccountId> GroupLog::membersKnownTo(const GroupRef& reference) {
    if (!holdsAll(reference.heads))
        return {};
    QHash<protocol::AccountId, Stamp> additions;
    QHash<protocol::AccountId, Stamp> removals;
    for (const ChangeId& id : ancestorsOf(reference.heads, all())) {
        const GroupChange& change = *find(id);
        if (change.epoch == reference.epoch && !change.isCheckpoint() && !holdsAll(change.parents))
            return {};
        for (const GroupPerson& person :
             change.kind <= Kind::Add ? change.people : std::vector<GroupPerson>())
            additions[person.account] = std::max(additions[person.account], change.stamp);
        if (change.kind == Kind::Remove)
            removals[change.people.front().account] =
                std::max(removals[change.people.front().account], change.stamp);
    }
    const auto theirs = rosterAt(reference.epoch);
    QSet<protocol::AccountId> known;
    for (const Seat& seat : state().roster().seats) {
        const protocol::AccountId& account = seat.person.account;
        const Seat* listed = m_baseRoster.find(account);
        const bool isListed = m_base == nullptr ? seat.since < FirstStamp
                                                : listed != nullptr && listed->since == seat.since &&
                                                      seat.since <= reference.epoch.stamp;
        // Their checkpoint may be one that has lost here.
        const bool isInTheirs = theirs && theirs->find(account) != nullptr;
        // A removal that is void here may have counted for its author.
        const bool wasRemoved =
            removals.value(account, -1) >
            std::max({seat.since, additions.value(account), isInTheirs ? reference.epoch.stamp : 0});
        if (!wasRemoved &&
            ((isListed && (isInTheirs || !theirs)) || additions.value(account, -1) >= seat.since))
            known.insert(account);
    }
    return known;
}

bool GroupLog::hasLeftSince(const protocol::AccountId& account, Stamp stamp) const {
    return std::ranges::any_of(m_all, [&](const GroupChange& change) {
        return change.kind == Kind::Leave && change.author.account == account && change.stamp > stamp;
    });
}

const GroupChange* GroupLog::lastAbout(const protocol::AccountId& account) const {
    const GroupChange* last = nullptr;
    for (const GroupChange& change : m_all) {
        if (!change.isCheckpoint() && change.concerns(account) &&
            (last == nullptr || comesBefore(last, &change)))
            last = &change;
    }
    return last;
}

bool GroupLog::isByNobody(const GroupChange& change) const {
    return !change.isOld && !change.isCheckpoint() && !m_admitted.contains(change.author.account);
}

bool GroupLog::isFlood(const GroupChange& change) {
    const Seat* seat = state().roster().find(change.author.account);
    if (change.isCheckpoint() ||
        (seat != nullptr && (seat->isAdmin() || (change.kind == Kind::Leave && change.stamp > seat->since))))
        return false;
    std::size_t held = 0;
    for (auto device = m_stamps.lower_bound({change.author.account, 0});
         device != m_stamps.end() && device->first.account == change.author.account; ++device)
        held += std::distance(
            device->second.upper_bound(seat != nullptr ? seat->floorOf(device->first.device) : 0),
            device->second.end());
    return held >= ChangesPerCheckpoint ||
           (seat != nullptr && change.stamp <= seat->floorOf(change.author.device));
}

std::vector<GroupPerson> GroupLog::revived() {
    std::vector<GroupPerson> people;
    for (const Seat& seat : state().roster().seats) {
        const auto isLaterExit = [&](const GroupChange& change) {
            return change.stamp > seat.since && change.stamp < epoch().stamp &&
                   change.concerns(seat.person.account) && !state().holds(change.id) &&
                   (change.kind == Kind::Leave ||
                    (change.kind == Kind::Remove && m_baseRoster.isAdmin(change.author.account)));
        };
        if (seat.since < epoch().stamp && !seat.isAdmin() &&
            m_baseRoster.find(seat.person.account) == nullptr && std::ranges::any_of(m_all, isLaterExit))
            people.push_back(seat.person);
    }
    return people;
}

bool GroupLog::allowsCheckpoint() {
    // What this version cannot apply must stay news, for those who can.
    return m_base != nullptr && m_base->epoch.term >= std::ssize(m_terms) && !state().roster().needsUpdate &&
           std::ranges::none_of(state().changes(), [this](const GroupChange* one) {
               return !one->isKnown() && counts(*one) && state().roster().isAdmin(one->author.account);
           });
}

bool GroupLog::wantsCheckpoint() {
    if (!allowsCheckpoint())
        return false;
    const GroupChanges& changes = state().changes();
    return changes.size() >= ChangesPerCheckpoint ||
           std::ranges::any_of(changes, [this](const GroupChange* one) {
               return (one->isRevocation() || one->kind == Kind::Promote) && counts(*one);
           });
}

QByteArrayList GroupLog::claims() const {
    QByteArrayList records;
    for (const GroupChange* opening : m_terms) {
        if (opening->encoded.claim)
            records.append(*opening->encoded.claim);
    }
    return records;
}

void GroupLog::place(GroupChange& change) {
    const GroupState& now = state();
    const bool isFirstOwner = change.kind == Kind::HandOver && m_base == nullptr;
    change.parents = isFirstOwner ? now.start().heads : now.heads();
    std::ranges::sort(change.parents, std::greater(), [this](const ChangeId& id) { return find(id)->stamp; });
    change.parents.resize(std::min<std::size_t>(change.parents.size(), MaxGroupHeads));
    if (!isEmpty())
        change.group = m_all.front().groupId();
    const auto own = m_stamps.find(change.author);
    const Stamp last = own == m_stamps.end() ? 0 : *own->second.rbegin();
    change.stamp = std::max(
        std::clamp<Stamp>(std::max<Stamp>(change.time.count(), last + 1), FirstStamp, LastClockStamp),
        latestStamp() + 1);
    change.previous = last < change.stamp ? last : 0;
    change.epoch = epoch();
    if (!change.isCheckpoint())
        return;

    change.epoch = {epoch().term + (change.opensTerm() ? 1 : 0), change.stamp};
    change.encoded.roster = rosterFor(change).encode();
    change.people.resize(1);
    if (const GroupChange* setter = find(now.titledBy()))
        change.titleHash = setter->titleHash;
    if (const GroupChange* holder = titleHolder()) {
        change.title = holder->title;
        change.encoded.title = holder->encoded.title;
    }
}

Roster GroupLog::rosterFor(const GroupChange& checkpoint) {
    Roster roster = state().roster();
    for (const GroupPerson& person : checkpoint.people) {
        if (checkpoint.kind == Kind::Create)
            roster.seats.push_back({person, checkpoint.stamp});
    }
    roster.owner = checkpoint.people.front().account;
    for (Seat& seat : roster.seats) {
        if (seat.person.account == roster.owner && !seat.isAdmin())
            seat.adminSince = checkpoint.stamp;
        for (auto device = m_stamps.lower_bound({seat.person.account, 0});
             device != m_stamps.end() && device->first.account == seat.person.account; ++device) {
            if (const Stamp last = *device->second.rbegin(); last > seat.floorOf(device->first.device))
                seat.covered[device->first.device] = last;
        }
        // The devices that have been silent for longest share the seat's own floor.
        while (std::ssize(seat.covered) > MaxCoveredDevices) {
            const auto oldest =
                std::ranges::min_element(seat.covered, {}, [](const auto& one) { return one.second; });
            seat.since = std::max(seat.since, oldest->second);
            seat.covered.erase(oldest);
        }
    }
    return roster;
}

} // namespace sotto::e2ee
