#include "client/e2ee/room_log.h"

namespace sotto::e2ee {
namespace {

using RoomKind = RoomEntry::Kind;

bool isNewerEntry(const RoomEntry* one, const RoomEntry* other) {
    return std::tie(one->lamport, one->id) > std::tie(other->lamport, other->id);
}

bool isStoredBefore(const RoomEntry& one, const RoomEntry& other) {
    return one.place > 0 && (other.place <= 0 || one.place < other.place);
}

protocol::AccountId subjectOf(const RoomEntry& change) {
    return change.people.empty() ? change.author.account : change.people.front();
}

} // namespace

/// Works out a State. Each owner's term is one GroupState, which starts from the roster that the last left.
class RoomLog::Settlement {
public:
    explicit Settlement(const RoomLog& log) : m_log(log), m_team(*log.m_team) {}

    State run() {
        findHeads();
        if (m_log.isKeyRoom()) {
            findKey([this](const protocol::AccountId& maker) { return m_team.colleagues.contains(maker); });
        } else if (const RoomEntry* creation = findCreation()) {
            settle(*creation);
            findKey([this](const protocol::AccountId& maker) {
                const Standing standing = m_state.people.value(maker);
                return standing.isIn && (m_team.isKnown || standing.isVouchedFor || maker == m_team.user ||
                                         (m_state.flags & protocol::OpenRoom) == 0);
            });
            judgeKey();
        }
        return std::move(m_state);
    }

private:
    /// A restored server may have taken a second. That must not open a private room, in whatever order they
    /// come.
    const RoomEntry* findCreation() const {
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

    void findHeads() {
        m_state.missing.assign(m_log.m_missing.begin(), m_log.m_missing.end());
        for (auto head = m_log.m_heads.rbegin();
             head != m_log.m_heads.rend() && std::ssize(m_state.heads) < protocol::MaxRoomParents; ++head)
            m_state.heads.push_back(m_log.m_changes[*head].id);
    }

    QSet<protocol::EntryId> ancestorsOf(const RoomEntry& change) const {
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

    void settle(const RoomEntry& creation) {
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
        for (const Seat& seat : m_state.roster.seats) {
            Standing& standing = m_state.people[seat.person.account];
            standing.isIn = true;
            standing.isAdmin = seat.isAdmin();
            m_state.hasGuest = m_state.hasGuest || !m_team.colleagues.contains(seat.person.account);
            if (m_team.out.contains(seat.person.account))
                m_state.toDismiss.push_back(seat.person.account);
        }
    }

    bool endsTerm(const RoomEntry& change) const {
        const protocol::AccountId& owner = m_state.roster.owner;
        return change.kind == RoomKind::HandOver
                   ? change.author.account == owner
                   : change.kind == RoomKind::Dismiss && subjectOf(change) == owner && m_team.exists &&
                         isOut(owner);
    }

    bool isOut(const protocol::AccountId& account) const {
        return !m_team.isKnown || m_team.everOut.contains(account);
    }

    void changeOwner(const RoomEntry& change) {
        Roster& roster = m_state.roster;
        m_done.insert(change.id);
        Seat* heir = roster.find(subjectOf(change));
        if (change.kind == RoomKind::Dismiss) {
            std::erase_if(roster.seats,
                          [&](const Seat& seat) { return seat.person.account == roster.owner; });
            const auto admin = std::ranges::find_if(roster.seats, &Seat::isAdmin);
            heir = roster.seats.empty()          ? nullptr
                   : admin != roster.seats.end() ? &*admin
                                                 : &roster.seats.front();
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

    /// What a group's rule makes of it. A kind that it has no use for still links its parents to its
    /// children.
    GroupChange asGroupChange(const RoomEntry& entry) const {
        using Kind = GroupChange::Kind;
        GroupChange change{.kind = Kind::Create,
                           .parents = entry.parents,
                           .author = entry.author,
                           .stamp = entry.lamport,
                           .id = entry.id};
        for (const protocol::AccountId& account :
             entry.people.empty() ? std::vector{entry.author.account} : entry.people)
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
            if ((m_state.flags & protocol::OpenRoom) != 0 &&
                (!m_team.isKnown || m_team.everColleagues.contains(entry.author.account))) {
                change.kind = Kind::Add;
                change.author = {m_state.roster.owner};
            }
            break;
        case RoomKind::Dismiss:
            if (subjectOf(entry) != m_state.roster.owner && isOut(subjectOf(entry))) {
                change.kind = Kind::Leave;
                change.author = {subjectOf(entry)};
            }
            break;
        default: break;
        }
        return change;
    }

    /// Or a departure that claims to know nothing would undo all that its subject did.
    static void putAfter(GroupChange& departure, const RoomEntry& entry,
                         const QList<const RoomEntry*>& acts) {
        for (const RoomEntry* act : acts) {
            if (isStoredBefore(*act, entry)) {
                departure.parents.push_back(act->id);
                departure.stamp = std::max(departure.stamp, act->lamport + 1);
            }
        }
    }

    void vouch(const RoomEntry& change) {
        if (!m_state.people.value(change.author.account).isVouchedFor)
            return;
        for (const protocol::AccountId& account : change.people)
            m_state.people[account].isVouchedFor = true;
    }

    void runTerm(const std::function<bool(const RoomEntry&)>& belongs) {
        std::deque<GroupChange> changes;
        GroupChanges pointers;
        QMultiHash<protocol::AccountId, const RoomEntry*> acts;

        for (const RoomEntry& entry : m_log.m_changes) {
            if (!m_done.contains(entry.id) && belongs(entry)) {
                m_done.insert(entry.id);
                GroupChange& change = changes.emplace_back(asGroupChange(entry));
                pointers.push_back(&change);
                if (change.kind == GroupChange::Kind::Leave) {
                    putAfter(change, entry, acts.values(change.author.account));
                    acts.remove(change.author.account);
                }
                acts.insert(change.author.account, &entry);
            }
        }
        const GroupState term(
            {.roster = m_state.roster, .capacity = protocol::MaxRoomMembers, .ownerActsFromOutside = true},
            std::move(pointers));
        m_state.roster = term.roster();
        for (const GroupChange* change : term.changes()) {
            if (term.counts(change->id))
                note(*m_log.find(change->id));
        }
    }

    /// For one that counts.
    void note(const RoomEntry& change) {
        m_state.counting.insert(change.id);
        if (change.kind == RoomKind::Add || change.kind == RoomKind::Promote)
            vouch(change);
        switch (change.kind) {
        case RoomKind::Join:
        case RoomKind::Add:
            for (const protocol::AccountId& account :
                 change.people.empty() ? std::vector{change.author.account} : change.people) {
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
            if (const auto standing = m_state.people.find(subjectOf(change));
                standing != m_state.people.end())
                noteRank(change, *standing);
        }
    }

    void noteRank(const RoomEntry& change, Standing& standing) {
        if (change.kind == RoomKind::Promote) {
            standing.wasAdmin = true;
            standing.demotedAt = 0;
            return;
        }
        if (standing.demotedAt == 0)
            standing.demotedAt = change.place;
        if (change.kind != RoomKind::Demote) {
            standing.outAt = change.place;
            m_gone.insert(subjectOf(change));
        }
    }

    void findKey(const std::function<bool(const protocol::AccountId&)>& isIn) {
        const auto found = std::ranges::find_if(
            m_log.m_keyChanges, [&](const RoomEntry* change) { return isIn(change->author.account); });
        m_state.key = found != m_log.m_keyChanges.end() ? *found : nullptr;
    }

    void judgeKey() {
        if (m_state.key == nullptr)
            return;
        const QSet<protocol::EntryId> known = ancestorsOf(*m_state.key);
        m_state.keyIsFresh = std::ranges::all_of(m_log.m_changes, [&](const RoomEntry& change) {
            return known.contains(change.id) || !shutsSomeoneOut(change);
        });
    }

    /// An admin's end may void additions of theirs that crossed it.
    bool shutsSomeoneOut(const RoomEntry& change) const {
        if (change.kind == RoomKind::Dismiss)
            return true;
        if (!m_state.counting.contains(change.id) || change.kind < RoomKind::Remove ||
            change.kind > RoomKind::Demote || change.kind == RoomKind::Promote)
            return false;
        const protocol::AccountId subject = subjectOf(change);
        return (m_state.flags & protocol::OpenRoom) == 0 || !m_team.colleagues.contains(subject) ||
               m_state.people.value(subject).wasAdmin;
    }

    const RoomLog& m_log;
    const TeamFacts& m_team;
    State m_state;
    QSet<protocol::EntryId> m_done;
    QSet<protocol::AccountId> m_gone;
};

void RoomLog::follow(const std::shared_ptr<const TeamFacts>& team) {
    if (m_team == team)
        return;
    m_team = team;
    m_state.reset();
}

void RoomLog::add(const RoomEntry& change) {
    m_state.reset();
    if (const auto known = m_indexes.constFind(change.id); known != m_indexes.cend()) {
        m_changes[*known].place = change.place;
        m_changes[*known].storedAt = change.storedAt;
        return;
    }
    for (const protocol::EntryId& parent : change.parents) {
        if (const auto known = m_indexes.constFind(parent); known != m_indexes.cend())
            m_heads.erase(*known);
        else
            m_missing.insert(parent);
    }
    if (m_missing.erase(change.id) == 0)
        m_heads.insert(m_changes.size());
    m_indexes.insert(change.id, m_changes.size());
    const RoomEntry* added = &m_changes.emplace_back(change);
    if (change.bringsKey()) {
        m_keys.insert(change.key);
        m_keyChanges.insert(std::ranges::upper_bound(m_keyChanges, added, isNewerEntry), added);
    }
}

const RoomEntry* RoomLog::find(const protocol::EntryId& id) const {
    const auto found = m_indexes.constFind(id);
    return found != m_indexes.cend() ? &m_changes[*found] : nullptr;
}

const RoomLog::State& RoomLog::state() {
    return m_state ? *m_state : m_state.emplace(Settlement(*this).run());
}

bool RoomLog::allows(const RoomEntry& entry) {
    const State& now = state();
    const Standing author = standingOf(entry.author.account);
    const auto cameBefore = [&](qint64 place) { return place > 0 && place < entry.place; };
    if (author.origin == nullptr || (!author.isIn && cameBefore(author.outAt)))
        return false;
    const int flags = cameBefore(now.configuration->place) ? now.flags : 0;
    if (entry.kind != RoomKind::Erase && (flags & protocol::ArchivedRoom) != 0)
        return false;
    const bool needsAdmin = entry.kind == RoomKind::Erase
                                ? subjectOf(entry) != entry.author.account
                                : entry.kind == RoomKind::Post && (flags & protocol::OnlyAdminsPost) != 0;
    return !needsAdmin || author.isAdmin || (author.wasAdmin && !cameBefore(author.demotedAt));
}

bool RoomLog::mayGiveKeysTo(const protocol::AccountId& account) {
    return mayRead(account) && (m_team->isKnown || standingOf(account).isVouchedFor ||
                                account == m_team->user || (state().flags & protocol::OpenRoom) == 0);
}

bool RoomLog::mayRead(const protocol::AccountId& account) {
    const bool isForColleagues = isKeyRoom() || (state().flags & protocol::OpenRoom) != 0;
    return !m_team->out.contains(account) &&
           (standingOf(account).isIn || (isForColleagues && m_team->colleagues.contains(account)));
}

} // namespace sotto::e2ee
