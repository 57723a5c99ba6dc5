#include "client/e2ee/old_groups.h"

#include "client/e2ee/limits.h"

#include <QHash>

#include <algorithm>
#include <limits>
#include <map>

namespace sotto::e2ee {
namespace {

/// What a set of changes comes to. Indexes are into History::changes().
struct OldState {
    struct Member {
        GroupPerson person;
        std::size_t addedBy = 0;
        /// For an admin, the change that made them one.
        std::optional<std::size_t> adminBy;
    };

    /// Oldest first.
    std::vector<Member> members;
    std::size_t titledBy = 0;
    /// For each change, whether it counts.
    std::vector<bool> effective;
    /// The changes left no admin, so the oldest member is one for as long as that stays so.
    bool adminByDefault = false;

    const Member* find(const protocol::AccountId& account) const;
};

/// Revocations are ranked by their authors' seniority, and each voids what its subject did beside it. Without
/// an admin, the oldest member is one.
class History {
public:
    /// Fails if a parent is missing, or its author lacked the right in the state that it names.
    Result<> add(GroupChange change);

    /// Parents come before their children.
    const std::vector<GroupChange>& changes() const { return m_changes; }
    const OldState& state() const { return m_state; }
    /// The changes that have no child.
    const std::vector<ChangeId>& heads() const { return m_heads; }
    bool contains(const ChangeId& id) const { return m_indexes.contains(id); }

    /// The admin who has been one for longest.
    const OldState::Member* senior() const;

    /// The author of `later` knew `earlier`.
    bool precedes(std::size_t earlier, std::size_t later) const;
    bool areConcurrent(std::size_t one, std::size_t other) const;

private:
    struct Node {
        std::vector<bool> ancestors;
        std::size_t depth = 0;
        /// The change by which its author was an admin when they made it.
        std::optional<std::size_t> grant;
    };
    using Indexes = std::vector<std::size_t>;

    Result<Node> place(const GroupChange& change) const;
    OldState resolve(const std::vector<bool>& included) const;
    Indexes rankRevocations(Indexes changes) const;
    Indexes acceptRevocations(const Indexes& candidates) const;
    OldState replay(const Indexes& order, const Indexes& accepted) const;
    void apply(OldState& state, std::size_t index, const Indexes& accepted) const;
    bool isRevokedBeside(std::size_t index, const protocol::AccountId& account, const Indexes& accepted,
                         bool demotionCounts) const;
    bool isStaleFor(std::size_t departure, std::size_t index) const;

    std::vector<GroupChange> m_changes;
    std::vector<Node> m_nodes;
    QHash<ChangeId, std::size_t> m_indexes;
    std::vector<ChangeId> m_heads;
    OldState m_state;
};

using ChangeKind = GroupChange::Kind;
using GroupMember = OldState::Member;

void eraseMember(OldState& state, const protocol::AccountId& account) {
    std::erase_if(state.members, [&](const GroupMember& member) { return member.person.account == account; });
}

void setAdmin(OldState& state, const protocol::AccountId& account, std::optional<std::size_t> grant) {
    for (GroupMember& member : state.members) {
        if (member.person.account == account && member.adminBy.has_value() != grant.has_value())
            member.adminBy = grant;
    }
}

/// The oldest member succeeds the last admin.
void ensureAdmin(OldState& state, std::size_t grant) {
    if (!state.members.empty() && std::ranges::none_of(state.members, [](const GroupMember& member) {
            return member.adminBy.has_value();
        }))
        state.members.front().adminBy = grant;
}

const GroupMember* OldState::find(const protocol::AccountId& account) const {
    const auto found =
        std::ranges::find_if(members, [&](const Member& one) { return one.person.account == account; });
    return found == members.end() ? nullptr : &*found;
}

bool History::precedes(std::size_t earlier, std::size_t later) const {
    return earlier < later && m_nodes[later].ancestors[earlier];
}

bool History::areConcurrent(std::size_t one, std::size_t other) const {
    return one != other && !precedes(one, other) && !precedes(other, one);
}

Result<History::Node> History::place(const GroupChange& change) const {
    Node node{std::vector<bool>(m_changes.size()), 0, std::nullopt};
    if (change.kind == ChangeKind::Create)
        return m_changes.empty() ? Result<Node>(node) : ErrorCode::Malformed;
    for (const ChangeId& id : change.parents) {
        if (!contains(id))
            return ErrorCode::UnknownGroup;
        const std::size_t parent = m_indexes.value(id);
        node.depth = std::max(node.depth, m_nodes[parent].depth + 1);
        node.ancestors[parent] = true;
        for (std::size_t older = 0; older < parent; ++older)
            node.ancestors[older] = node.ancestors[older] || precedes(older, parent);
    }
    return change.group == m_changes.front().id ? Result<Node>(std::move(node)) : ErrorCode::Malformed;
}

Result<> History::add(GroupChange change) {
    if (contains(change.id))
        return {};
    auto node = place(change);
    if (!node)
        return node.error();

    const bool knewAll = std::ranges::find(node->ancestors, false) == node->ancestors.end();
    if (change.kind != ChangeKind::Create) {
        const OldState forked = knewAll ? OldState() : resolve(node->ancestors);
        const GroupMember* author = (knewAll ? m_state : forked).find(change.author.account);
        if (author == nullptr)
            return ErrorCode::NotInGroup;
        node->grant = author->adminBy;
        if (!node->grant && change.kind != ChangeKind::Leave)
            return ErrorCode::NotAnAdmin;
    }

    const std::size_t index = m_changes.size();
    std::erase_if(m_heads,
                  [&](const ChangeId& head) { return std::ranges::count(change.parents, head) > 0; });
    m_heads.push_back(change.id);
    m_indexes.insert(change.id, index);
    m_changes.push_back(std::move(change));
    m_nodes.push_back(std::move(*node));
    if (knewAll && !m_state.adminByDefault) {
        m_state.effective.push_back(true);
        apply(m_state, index, {});
    } else {
        m_state = resolve(std::vector<bool>(m_changes.size(), true));
    }
    return {};
}

const GroupMember* History::senior() const {
    const auto rankOf = [this](const GroupMember& member) {
        const std::size_t grant = member.adminBy.value_or(0);
        return std::tuple(!member.adminBy, m_nodes[grant].depth, m_changes[grant].id);
    };
    return m_state.members.empty() ? nullptr : &*std::ranges::min_element(m_state.members, {}, rankOf);
}

OldState History::resolve(const std::vector<bool>& included) const {
    Indexes order;
    for (std::size_t index = 0; index < included.size(); ++index) {
        if (included[index])
            order.push_back(index);
    }
    std::ranges::sort(
        order, {}, [this](std::size_t index) { return std::tie(m_nodes[index].depth, m_changes[index].id); });

    Indexes candidates = rankRevocations(order);
    // A revocation by someone whose own promotion turns out void must void nothing, so it is struck and all
    // is settled again.
    for (;;) {
        const Indexes accepted = acceptRevocations(candidates);
        OldState state = replay(order, accepted);
        const auto struck =
            std::ranges::find_if(accepted, [&](std::size_t index) { return !state.effective[index]; });
        if (struck == accepted.end())
            return state;
        std::erase(candidates, *struck);
    }
}

/// The most senior admin's go first, and of those their own latest departure.
History::Indexes History::rankRevocations(Indexes changes) const {
    static constexpr std::size_t Last = std::numeric_limits<std::size_t>::max();
    using Seniority = std::pair<std::size_t, ChangeId>;
    const auto seniorityIn = [this](std::size_t index) {
        const std::optional<std::size_t>& grant = m_nodes[index].grant;
        return grant ? Seniority(m_nodes[*grant].depth, m_changes[*grant].id) : Seniority(Last, {});
    };
    std::erase_if(changes, [this](std::size_t index) { return !m_changes[index].isRevocation(); });

    // Members refuse a late change by someone who has left, so it must not count for those who have it.
    std::map<protocol::AccountId, Seniority> highest;
    for (const std::size_t index : changes) {
        Seniority& own = highest.try_emplace(m_changes[index].author.account, Last, ChangeId{}).first->second;
        own = std::min(own, seniorityIn(index));
    }
    std::ranges::sort(changes, {}, [&](std::size_t index) {
        const GroupChange& change = m_changes[index];
        const bool leaves = change.kind == ChangeKind::Leave;
        return std::tuple(leaves ? highest.at(change.author.account) : seniorityIn(index), !leaves,
                          Last - m_nodes[index].depth, change.id);
    });
    return changes;
}

History::Indexes History::acceptRevocations(const Indexes& candidates) const {
    Indexes accepted;
    for (const std::size_t index : candidates) {
        if (!isRevokedBeside(index, m_changes[index].author.account, accepted, true))
            accepted.push_back(index);
    }
    return accepted;
}

bool History::isRevokedBeside(std::size_t index, const protocol::AccountId& account, const Indexes& accepted,
                              bool demotionCounts) const {
    return std::ranges::any_of(accepted, [&](std::size_t revocation) {
        return areConcurrent(index, revocation) && m_changes[revocation].concerns(account) &&
               (demotionCounts || m_changes[revocation].kind != ChangeKind::Demote) &&
               !isStaleFor(revocation, index);
    });
}

/// Members refuse a departure by someone who is out already, so it must not count against what they did next.
bool History::isStaleFor(std::size_t departure, std::size_t index) const {
    if (m_changes[departure].kind != ChangeKind::Leave || !areConcurrent(departure, index))
        return false;
    for (std::size_t earlier = 0; earlier < index; ++earlier) {
        const GroupChange& change = m_changes[earlier];
        if (change.isRevocation() && change.kind != ChangeKind::Demote &&
            change.concerns(m_changes[departure].author.account) && precedes(earlier, index) &&
            areConcurrent(earlier, departure))
            return true;
    }
    return false;
}

OldState History::replay(const Indexes& order, const Indexes& accepted) const {
    OldState state;
    state.effective.resize(m_changes.size());
    for (const std::size_t index : order) {
        const GroupChange& change = m_changes[index];
        const std::optional<std::size_t>& grant = m_nodes[index].grant;
        const bool entitled = !grant || change.kind == ChangeKind::Leave || state.effective[*grant];
        const bool stands = change.isRevocation()
                                ? std::ranges::count(accepted, index) > 0
                                : !isRevokedBeside(index, change.author.account, accepted, true);
        state.effective[index] = entitled && stands;
        if (const GroupMember* author =
                change.kind == ChangeKind::Leave ? state.find(change.author.account) : nullptr;
            author != nullptr && isStaleFor(index, author->addedBy))
            continue;
        if (state.effective[index] && !state.members.empty() &&
            state.members.front().person.account == change.author.account)
            ensureAdmin(state, 0);
        if (state.effective[index])
            apply(state, index, accepted);
        else if (change.kind == ChangeKind::Leave)
            eraseMember(state, change.author.account);
    }
    state.adminByDefault = std::ranges::none_of(
        state.members, [](const GroupMember& member) { return member.adminBy.has_value(); });
    ensureAdmin(state, 0);
    return state;
}

void History::apply(OldState& state, std::size_t index, const Indexes& accepted) const {
    const GroupChange& change = m_changes[index];
    if (change.setsTitle())
        state.titledBy = index;
    for (const GroupPerson& person : change.people) {
        switch (change.kind) {
        case ChangeKind::Create:
        case ChangeKind::Add:
            if (std::ssize(state.members) < MaxGroupMembers && state.find(person.account) == nullptr &&
                !isRevokedBeside(index, person.account, accepted, false))
                state.members.push_back({person, index, std::nullopt});
            break;
        case ChangeKind::Promote:
            if (!isRevokedBeside(index, person.account, accepted, true))
                setAdmin(state, person.account, index);
            break;
        case ChangeKind::Demote: setAdmin(state, person.account, std::nullopt); break;
        default: eraseMember(state, person.account);
        }
    }
    ensureAdmin(state, index);
}

} // namespace

OldGroup settleOldGroup(const std::vector<const GroupChange*>& changes) {
    History history;
    for (const GroupChange* change : changes)
        std::ignore = history.add(*change);
    OldGroup group{.heads = history.heads()};
    const std::vector<GroupChange>& taken = history.changes();
    if (taken.empty())
        return group;
    for (const GroupMember& member : history.state().members)
        group.roster.seats.push_back(
            {member.person, taken[member.addedBy].stamp, member.adminBy ? taken[*member.adminBy].stamp : 0});
    if (const GroupMember* senior = history.senior())
        group.roster.owner = senior->person.account;
    group.titledBy = taken[history.state().titledBy].id;
    for (std::size_t index = 0; index < taken.size(); ++index) {
        if (history.state().effective[index] || taken[index].kind == ChangeKind::Leave)
            group.counting.insert(taken[index].id);
    }
    return group;
}

} // namespace sotto::e2ee
