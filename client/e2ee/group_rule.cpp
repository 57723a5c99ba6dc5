#include "client/e2ee/group_rule.h"

namespace sotto::e2ee {

using Kind = GroupChange::Kind;

bool comesBefore(const GroupChange* one, const GroupChange* other) {
    return std::tie(one->stamp, one->id) < std::tie(other->stamp, other->id);
}

QSet<ChangeId> ancestorsOf(const std::vector<ChangeId>& heads, const GroupChanges& among) {
    QHash<ChangeId, const GroupChange*> unseen;
    for (const GroupChange* change : among)
        unseen.insert(change->id, change);
    QSet<ChangeId> found;
    for (std::vector<ChangeId> open = heads; !open.empty();) {
        const GroupChange* change = unseen.take(open.back());
        open.pop_back();
        if (change != nullptr) {
            found.insert(change->id);
            open.insert(open.end(), change->parents.begin(), change->parents.end());
        }
    }
    return found;
}

GroupState::GroupState(Start start, GroupChanges changes)
    : m_start(std::move(start)), m_roster(m_start.roster), m_titledBy(m_start.titledBy),
      m_heads(m_start.heads.begin(), m_start.heads.end()) {
    for (const Seat& seat : m_roster.seats)
        m_seated.insert(seat.person.account);
    // Most were taken in long ago, and need not be sorted.
    std::erase_if(changes, [this](const GroupChange* change) {
        const Seat* seat =
            change->epoch != m_start.epoch ? m_start.roster.find(change->author.account) : nullptr;
        return seat != nullptr && change->stamp <= seat->floorOf(change->author.device);
    });
    std::ranges::sort(changes, comesBefore);
    QMultiHash<protocol::AccountId, const GroupChange*> guards;
    for (const GroupChange* change : changes) {
        if (!isNews(*change)) {
            m_lastLeftOut = std::max(m_lastLeftOut, change->stamp);
            continue;
        }
        admit(*change);
        if (isGuard(*change))
            guards.insert(change->people.front().account, change);
    }

    QHash<ChangeId, QSet<ChangeId>> ancestors;
    const auto isPassedOver = [&](const GroupChange& change, const protocol::AccountId& subject,
                                  bool byPromotion) {
        return std::ranges::any_of(guards.values(subject), [&](const GroupChange* guard) {
            if ((guard->kind == Kind::Promote) != byPromotion || !comesBefore(&change, guard))
                return false;
            if (!ancestors.contains(guard->id))
                ancestors.insert(guard->id, ancestorsOf(guard->parents, m_changes));
            return !ancestors[guard->id].contains(change.id);
        });
    };
    for (const GroupChange* change : m_changes) {
        // The owner's departure voids as an admin's does, so it makes no difference who has had the handover.
        const bool isRevoked =
            change->kind != Kind::Leave && isPassedOver(*change, change->author.account, false);
        const bool isShielded = change->kind == Kind::Remove && change->author.account != m_roster.owner &&
                                isPassedOver(*change, change->people.front().account, true);
        if (hasTheRight(*change) && !isRevoked && !isShielded)
            apply(*change);
    }
}

bool GroupState::extend(const GroupChange& change) {
    if (!m_changes.empty() && !comesBefore(m_changes.back(), &change))
        return false;
    if (!isNews(change)) {
        m_lastLeftOut = std::max(m_lastLeftOut, change.stamp);
        return true;
    }
    // It may make news of one that was left out.
    if ((change.kind == Kind::Add || change.kind == Kind::Promote) && change.stamp < m_lastLeftOut)
        return false;
    const auto isParent = [&](const ChangeId& head) { return std::ranges::count(change.parents, head) > 0; };
    if (isGuard(change) && !std::ranges::all_of(m_heads, isParent))
        return false;
    admit(change);
    if (hasTheRight(change))
        apply(change);
    return true;
}

bool GroupState::isNews(const GroupChange& change) const {
    if (change.epoch >= m_start.epoch)
        return change.epoch == m_start.epoch;
    const protocol::AccountId& author = change.author.account;
    const Seat* seat = m_start.roster.find(author);
    if (change.stamp <=
        (seat != nullptr ? seat->floorOf(change.author.device) : m_added.value(author, MaxJsonInteger)))
        return false;
    return change.kind == Kind::Leave || (seat != nullptr && seat->isAdmin()) ||
           change.stamp > m_promoted.value(author, MaxJsonInteger);
}

/// A late change may have parents that its reader never gets, so it stands only for those of its own device.
void GroupState::admit(const GroupChange& change) {
    for (const ChangeId& parent : change.parents) {
        if (change.epoch == m_start.epoch || (!change.isOld && m_authors.value(parent) == change.author))
            m_heads.erase(parent);
    }
    m_heads.insert(change.id);
    m_changes.push_back(&change);
    m_authors.insert(change.id, change.author);
    for (const GroupPerson& person : change.people) {
        if (change.kind == Kind::Add && !m_added.contains(person.account))
            m_added.insert(person.account, change.stamp);
        if (change.kind == Kind::Promote && isGuard(change) && !m_promoted.contains(person.account))
            m_promoted.insert(person.account, change.stamp);
    }
}

bool GroupState::isGuard(const GroupChange& change) const {
    return change.kind == Kind::Leave ||
           (change.author.account == m_roster.owner && !change.concerns(m_roster.owner) &&
            (change.isRevocation() || change.kind == Kind::Promote));
}

bool GroupState::hasTheRight(const GroupChange& change) const {
    const Seat* author = m_roster.find(change.author.account);
    if (change.kind == Kind::Leave)
        return author != nullptr && change.stamp > author->since;
    const bool isForOwner = change.kind == Kind::Promote || change.kind == Kind::Demote ||
                            change.kind >= Kind::FirstRequired ||
                            (change.kind == Kind::Remove && m_roster.isAdmin(change.people.front().account));
    if (change.kind == Kind::Create || (isForOwner && change.concerns(m_roster.owner)))
        return false;
    return (change.author.account == m_roster.owner && (author != nullptr || m_start.ownerActsFromOutside)) ||
           (!isForOwner && author != nullptr && author->isAdmin() && change.stamp > author->adminSince);
}

void GroupState::apply(const GroupChange& change) {
    m_counting.insert(change.id);
    Seat* subject = change.people.empty() || change.kind == Kind::Add
                        ? nullptr
                        : m_roster.find(change.people.front().account);
    switch (change.kind) {
    case Kind::Add:
        for (const GroupPerson& person : change.people) {
            if (std::ssize(m_roster.seats) >= m_start.capacity || m_seated.contains(person.account))
                continue;
            m_seated.insert(person.account);
            m_roster.seats.push_back(
                {person, change.stamp, person.account == m_roster.owner ? change.stamp : 0});
        }
        break;
    case Kind::Remove:
    case Kind::Leave:
        std::erase_if(m_roster.seats, [&](const Seat& seat) { return change.concerns(seat.person.account); });
        m_seated.remove(change.people.front().account);
        break;
    case Kind::Promote:
    case Kind::Demote:
        if (subject != nullptr && subject->isAdmin() == (change.kind == Kind::Demote))
            subject->adminSince = change.kind == Kind::Promote ? change.stamp : 0;
        break;
    case Kind::Rename: m_titledBy = change.id; break;
    case Kind::RestrictTimer:
    case Kind::ShareTimer: m_roster.timerForAdmins = change.kind == Kind::RestrictTimer; break;
    default: m_roster.needsUpdate = m_roster.needsUpdate || change.kind >= Kind::FirstRequired;
    }
}

} // namespace sotto::e2ee
