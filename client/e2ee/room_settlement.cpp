#include "client/e2ee/room_settlement.h"

namespace sotto::e2ee {
namespace {

using RoomKind = RoomEntry::Kind;

bool isStoredBefore(const RoomEntry& one, const RoomEntry& other) {
    return one.place > 0 && (other.place <= 0 || one.place < other.place);
}

bool lowersSomeone(const RoomEntry& change) {
    return change.kind >= RoomKind::Remove && change.kind <= RoomKind::Demote &&
           change.kind != RoomKind::Promote;
}

/// A Join and a Dismiss rest on the team's word, or else on the server's.
bool isBorneOut(const TeamFacts& team, const RoomEntry& change) {
    if (!team.isKnown)
        return true;
    return change.kind == RoomKind::Join
               ? team.everColleagues.contains(change.author.account)
               : change.kind != RoomKind::Dismiss || team.everOut.contains(change.subject());
}

/// Or a departure that claims to know nothing would undo all that its subject did.
void putAfter(GroupChange& departure, const RoomEntry& entry, const QList<const RoomEntry*>& acts) {
    for (const RoomEntry* act : acts) {
        if (isStoredBefore(*act, entry)) {
            departure.parents.push_back(act->id);
            departure.stamp = std::max(departure.stamp, act->lamport + 1);
        }
    }
}

} // namespace

RoomLog::Settlement::Settlement(RoomLog& log) : m_log(log), m_state(log.m_state) {
    m_state = {};
    if (const RoomEntry* creation = log.isKeyRoom() ? nullptr : findCreation())
        settle(*creation);
}

bool RoomLog::Settlement::extend(const RoomEntry& change) {
    m_isConcluded = false;
    if (m_state.description == nullptr || change.kind == RoomKind::Create || endsTerm(change) ||
        std::ranges::any_of(m_endsOfTerms,
                            [&](const RoomEntry* end) { return isStoredBefore(change, *end); }) ||
        !m_term.extend(addToTerm(change)))
        return false;
    m_state.roster = m_term.roster();
    if (m_term.counts(change.id))
        note(change);
    return true;
}

bool RoomLog::Settlement::outlasts(const TeamFacts& before) {
    m_isConcluded = false;
    return m_state.description != nullptr && before.exists == team().exists && !m_log.isKeyRoom() &&
           std::ranges::all_of(m_log.m_changes, [&](const RoomEntry& change) {
               return isBorneOut(before, change) == isBorneOut(team(), change);
           });
}

const RoomLog::State& RoomLog::Settlement::state() {
    if (!std::exchange(m_isConcluded, true)) {
        findHeads();
        markSeats();
        findKey();
        judgeKey();
    }
    return m_state;
}

/// A restored server may have taken a second. That must not open a private room, in whatever order they come.
const RoomEntry* RoomLog::Settlement::findCreation() const {
    const auto rank = [](const RoomEntry& one) {
        return std::tuple((one.flags & protocol::OpenRoom) != 0, one.time, one.id);
    };
    const RoomEntry* found = nullptr;
    for (const RoomEntry* change : m_log.m_keyChanges) {
        if (change->kind == RoomKind::Create && (found == nullptr || rank(*change) < rank(*found)))
            found = change;
    }
    return found;
}

QSet<protocol::EntryId> RoomLog::Settlement::ancestorsOf(const RoomEntry& change) const {
    QSet<protocol::EntryId> found;
    for (std::vector<protocol::EntryId> open = change.parents; !open.empty();) {
        const RoomEntry* parent = m_log.find(open.back());
        open.pop_back();
        if (parent != nullptr && !found.contains(parent->id)) {
            found.insert(parent->id);
            open.insert(open.end(), parent->parents.begin(), parent->parents.end());
        }
    }
    return found;
}

void RoomLog::Settlement::settle(const RoomEntry& creation) {
    const protocol::AccountId& creator = creation.author.account;
    m_state.roster = {creator, {{{creator}, 1, 1}}};
    m_state.people.insert(creator, {.wasAdmin = true, .isVouchedFor = true, .origin = &creation});
    m_state.description = m_state.configuration = &creation;
    m_state.flags = creation.flags;
    m_state.counting.insert(creation.id);
    m_done.insert(creation.id);

    // Of two that end one term, the one that the server took first holds.
    for (const RoomEntry& change : m_log.m_changes) {
        if (!m_done.contains(change.id) && endsTerm(change)) {
            const QSet<protocol::EntryId> earlier = ancestorsOf(change);
            runTerm([&](const RoomEntry& one) {
                return earlier.contains(one.id) || isStoredBefore(one, change);
            });
            changeOwner(change);
        }
    }
    runTerm([](const RoomEntry& /*change*/) { return true; });
}

bool RoomLog::Settlement::endsTerm(const RoomEntry& change) const {
    const protocol::AccountId& owner = m_state.roster.owner;
    return change.kind == RoomKind::HandOver
               ? change.author.account == owner
               : change.kind == RoomKind::Dismiss && change.subject() == owner && team().exists &&
                     isBorneOut(team(), change);
}

void RoomLog::Settlement::changeOwner(const RoomEntry& change) {
    Roster& roster = m_state.roster;
    m_done.insert(change.id);
    m_endsOfTerms.push_back(&change);
    Seat* heir = roster.find(change.subject());
    if (change.kind == RoomKind::Dismiss) {
        std::erase_if(roster.seats, [&](const Seat& seat) { return seat.person.account == roster.owner; });
        const auto admin = std::ranges::find_if(roster.seats, &Seat::isAdmin);
        heir = roster.seats.empty() ? nullptr : admin != roster.seats.end() ? &*admin : &roster.seats.front();
        note(change);
    }
    if (heir == nullptr)
        return;
    m_state.counting.insert(change.id);
    m_state.people[heir->person.account].wasAdmin = true;
    if (change.kind == RoomKind::HandOver)
        vouch(change);
    roster.owner = heir->person.account;

    if (!heir->isAdmin())
        heir->adminSince = change.lamport;
}

void RoomLog::Settlement::runTerm(const std::function<bool(const RoomEntry&)>& belongs) {
    m_termChanges.clear();
    m_acts.clear();
    GroupChanges changes;
    for (const RoomEntry& entry : m_log.m_changes) {
        if (!m_done.contains(entry.id) && belongs(entry)) {
            m_done.insert(entry.id);
            changes.push_back(&addToTerm(entry));
        }
    }
    m_term = {{.roster = m_state.roster, .capacity = protocol::MaxRoomMembers, .ownerActsFromOutside = true},
              std::move(changes)};
    m_state.roster = m_term.roster();
    for (const GroupChange* change : m_term.changes()) {
        if (m_term.counts(change->id))
            note(*m_log.find(change->id));
    }
}

const GroupChange& RoomLog::Settlement::addToTerm(const RoomEntry& entry) {
    GroupChange& change = m_termChanges.emplace_back(asGroupChange(entry));
    if (change.kind == GroupChange::Kind::Leave) {
        putAfter(change, entry, m_acts.values(change.author.account));
        m_acts.remove(change.author.account);
    }
    m_acts.insert(change.author.account, &entry);
    return change;
}

/// What a group's rule makes of it. A kind that it has no use for still links its parents to its children.
GroupChange RoomLog::Settlement::asGroupChange(const RoomEntry& entry) const {
    using Kind = GroupChange::Kind;
    GroupChange change{.kind = Kind::Create,
                       .parents = entry.parents,
                       .author = entry.author,
                       .stamp = entry.lamport,
                       .id = entry.id};
    for (const protocol::AccountId& account : entry.subjects())
        change.people.push_back({account});
    switch (entry.kind) {
    case RoomKind::Add: change.kind = Kind::Add; break;
    case RoomKind::Remove: change.kind = Kind::Remove; break;
    case RoomKind::Leave: change.kind = Kind::Leave; break;
    case RoomKind::Promote: change.kind = Kind::Promote; break;
    case RoomKind::Demote: change.kind = Kind::Demote; break;
    case RoomKind::Describe:
    case RoomKind::Configure: change.kind = Kind::Rename; break;
    case RoomKind::Join:
        // The owner has let every colleague in, by opening the room.
        if ((m_state.flags & protocol::OpenRoom) != 0 && isBorneOut(team(), entry)) {
            change.kind = Kind::Add;
            change.author = {m_state.roster.owner};
        }
        break;
    case RoomKind::Dismiss:
        if (entry.subject() != m_state.roster.owner && isBorneOut(team(), entry)) {
            change.kind = Kind::Leave;
            change.author = {entry.subject()};
        }
        break;
    default: break;
    }
    return change;
}

void RoomLog::Settlement::vouch(const RoomEntry& change) {
    if (!m_state.people.value(change.author.account).isVouchedFor)
        return;
    for (const protocol::AccountId& account : change.people)
        m_state.people[account].isVouchedFor = true;
}

void RoomLog::Settlement::note(const RoomEntry& change) {
    m_state.counting.insert(change.id);
    if (change.kind == RoomKind::Add || change.kind == RoomKind::Promote)
        vouch(change);
    switch (change.kind) {
    case RoomKind::Join:
    case RoomKind::Add:
        for (const protocol::AccountId& account : change.subjects()) {
            Standing& standing = m_state.people[account];
            if (standing.origin == nullptr || m_gone.remove(account))
                standing.origin = &change;
        }
        break;
    case RoomKind::Describe: m_state.description = &change; break;
    case RoomKind::Configure:
        m_state.configuration = &change;
        m_state.flags = static_cast<std::uint8_t>((change.flags & ~protocol::OpenRoom) |
                                                  (m_state.flags & protocol::OpenRoom));
        break;
    default:
        if (const auto standing = m_state.people.find(change.subject()); standing != m_state.people.end())
            noteRank(change, *standing);
    }
}

void RoomLog::Settlement::noteRank(const RoomEntry& change, Standing& standing) {
    if (change.kind == RoomKind::Promote) {
        standing.wasAdmin = true;
        standing.demotedAt = 0;
        return;
    }
    if (standing.demotedAt == 0)
        standing.demotedAt = change.place;
    if (change.kind != RoomKind::Demote) {
        standing.outAt = change.place;
        m_gone.insert(change.subject());
    }
}

void RoomLog::Settlement::findHeads() {
    m_state.missing.assign(m_log.m_missing.begin(), m_log.m_missing.end());
    m_state.heads.clear();
    for (auto head = m_log.m_heads.rbegin();
         head != m_log.m_heads.rend() && std::ssize(m_state.heads) < protocol::MaxRoomParents; ++head)
        m_state.heads.push_back(m_log.m_changes[*head].id);
}

void RoomLog::Settlement::markSeats() {
    for (Standing& standing : m_state.people)
        standing.isIn = standing.isAdmin = false;
    m_state.hasGuest = false;
    m_state.toDismiss.clear();
    for (const Seat& seat : m_state.roster.seats) {
        Standing& standing = m_state.people[seat.person.account];
        standing.isIn = true;
        standing.isAdmin = seat.isAdmin();
        m_state.hasGuest = m_state.hasGuest || !team().colleagues.contains(seat.person.account);
        if (team().out.contains(seat.person.account))
            m_state.toDismiss.push_back(seat.person.account);
    }
}

void RoomLog::Settlement::findKey() {
    const auto found = std::ranges::find_if(m_log.m_keyChanges, [this](const RoomEntry* change) {
        const protocol::AccountId& maker = change->author.account;
        if (m_log.isKeyRoom())
            return team().colleagues.contains(maker);
        const Standing standing = m_state.people.value(maker);
        return standing.isIn && (team().isKnown || standing.isVouchedFor || maker == team().user ||
                                 (m_state.flags & protocol::OpenRoom) == 0);
    });
    m_state.key = found != m_log.m_keyChanges.end() ? *found : nullptr;
}

void RoomLog::Settlement::judgeKey() {
    m_state.keyIsFresh = false;
    if (m_state.key == nullptr || m_log.isKeyRoom())
        return;
    // No change that extend() took is an ancestor of an earlier one.
    QSet<protocol::EntryId> known;
    if (std::exchange(m_judgedKey, m_state.key) != m_state.key) {
        known = ancestorsOf(*m_state.key);
        m_unknownToKey.clear();
        m_judged = 0;
    }
    for (; m_judged < m_log.m_changes.size(); ++m_judged) {
        if (const RoomEntry& change = m_log.m_changes[m_judged];
            lowersSomeone(change) && !known.contains(change.id))
            m_unknownToKey.push_back(&change);
    }
    m_state.keyIsFresh = std::ranges::none_of(
        m_unknownToKey, [this](const RoomEntry* change) { return shutsSomeoneOut(*change); });
}

/// An admin's end may void additions of theirs that crossed it.
bool RoomLog::Settlement::shutsSomeoneOut(const RoomEntry& change) const {
    if (change.kind == RoomKind::Dismiss)
        return true;
    const protocol::AccountId subject = change.subject();
    return m_state.counting.contains(change.id) &&
           ((m_state.flags & protocol::OpenRoom) == 0 || !team().colleagues.contains(subject) ||
            m_state.people.value(subject).wasAdmin);
}

} // namespace sotto::e2ee
