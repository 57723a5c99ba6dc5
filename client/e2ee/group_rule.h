#pragma once

#include "client/e2ee/group_change.h"
#include "client/e2ee/limits.h"

#include <QSet>

#include <set>

namespace sotto::e2ee {

using GroupChanges = std::vector<const GroupChange*>;

bool comesBefore(const GroupChange* one, const GroupChange* other);
/// Those of `among` that `heads` are or descend from, by paths within `among`.
QSet<ChangeId> ancestorsOf(const std::vector<ChangeId>& heads, const GroupChanges& among);

/// A checkpoint, and the changes that it has not taken in: "The rule" of docs/developers/protocol/groups.md.
/// The same checkpoint and the same set of changes give the same state, in whatever order they came.
class GroupState {
public:
    struct Start {
        Epoch epoch;
        Roster roster;
        std::vector<ChangeId> heads;
        ChangeId titledBy;
        qsizetype capacity = MaxGroupMembers;
        /// Colleagues join an open room in its owner's name, even one that all have left.
        bool ownerActsFromOutside = false;
    };

    GroupState() = default;
    /// `changes` are no checkpoints, and must outlive it. Any that are not news are left out.
    GroupState(Start start, GroupChanges changes);

    /// Takes a change that needs no other to be judged anew. Otherwise returns false, and changes nothing.
    bool extend(const GroupChange& change);

    const Start& start() const { return m_start; }
    const Roster& roster() const { return m_roster; }
    const ChangeId& titledBy() const { return m_titledBy; }
    /// The changes that have no child.
    std::vector<ChangeId> heads() const { return {m_heads.begin(), m_heads.end()}; }
    /// In the order of their stamps, whether they count or not.
    const GroupChanges& changes() const { return m_changes; }
    bool holds(const ChangeId& id) const { return m_authors.contains(id); }
    bool counts(const ChangeId& id) const { return m_counting.contains(id); }
    bool isNews(const GroupChange& change) const;

private:
    void admit(const GroupChange& change);
    bool hasTheRight(const GroupChange& change) const;
    /// Whose earlier changes it voids unless it descends from them, or whom it shields from a removal.
    bool isGuard(const GroupChange& change) const;
    void apply(const GroupChange& change);

    Start m_start;
    Roster m_roster;
    QSet<protocol::AccountId> m_seated;
    ChangeId m_titledBy;
    GroupChanges m_changes;
    /// The highest stamp of those that were not news.
    Stamp m_lastLeftOut = 0;
    std::set<ChangeId> m_heads;
    QSet<ChangeId> m_counting;
    QHash<ChangeId, protocol::DeviceAddress> m_authors;
    /// For everyone whom a change adds, and whom one of the owner's promotes, the first one's stamp.
    QHash<protocol::AccountId, Stamp> m_added;
    QHash<protocol::AccountId, Stamp> m_promoted;
};

} // namespace sotto::e2ee
