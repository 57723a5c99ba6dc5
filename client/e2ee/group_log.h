#pragma once

#include "client/e2ee/group_change.h"

#include <QHash>

namespace sotto::e2ee {

/// What a set of changes comes to. Indexes are into GroupLog::changes().
struct GroupState {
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

/// A group's history, which forks when admins act at once. Everyone who holds the same changes, in whatever
/// order they came, gets the same state: docs/developers/protocol/groups.md gives the rules.
class GroupLog {
public:
    /// Takes a change whose signature has been verified; one that it has already does nothing. Fails with
    /// UnknownGroup if a parent is missing, NotAnAdmin or NotInGroup if its author lacked the right in the
    /// state that it names, GroupHistoryFull or Malformed.
    Result<> add(GroupChange change);

    /// Takes the title from another copy of a change that came without it. Returns that change, if it did.
    const GroupChange* supplyTitle(const GroupChange& copy);

    /// Parents come before their children.
    const std::vector<GroupChange>& changes() const { return m_changes; }
    const GroupState& state() const { return m_state; }
    /// The changes that have no child.
    const std::vector<ChangeId>& heads() const { return m_heads; }
    bool contains(const ChangeId& id) const { return m_indexes.contains(id); }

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
    GroupState resolve(const std::vector<bool>& included) const;
    Indexes rankRevocations(Indexes changes) const;
    Indexes acceptRevocations(const Indexes& candidates) const;
    GroupState replay(const Indexes& order, const Indexes& accepted) const;
    void apply(GroupState& state, std::size_t index, const Indexes& accepted) const;
    bool isRevokedBeside(std::size_t index, const protocol::AccountId& account, const Indexes& accepted,
                         bool demotionCounts) const;
    bool isStaleFor(std::size_t departure, std::size_t index) const;

    std::vector<GroupChange> m_changes;
    std::vector<Node> m_nodes;
    QHash<ChangeId, std::size_t> m_indexes;
    std::vector<ChangeId> m_heads;
    GroupState m_state;
};

} // namespace sotto::e2ee
