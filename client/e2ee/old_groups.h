#pragma once

// What the changes that 0.1 signed come to, by its rules. They hold until the group's first checkpoint.

#include "client/e2ee/group_change.h"

#include <QSet>

namespace sotto::e2ee {

/// 0.1 took no more.
inline constexpr std::size_t MaxOldChanges = 10'000;

struct OldGroup {
    /// Its owner is the most senior admin.
    Roster roster;
    std::vector<ChangeId> heads;
    ChangeId titledBy;
    QSet<ChangeId> counting;
};

/// `changes` has parents first. Those that 0.1 would have refused are left out.
OldGroup settleOldGroup(const std::vector<const GroupChange*>& changes);

} // namespace sotto::e2ee
