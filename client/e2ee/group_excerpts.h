#pragma once

// What of a group's log someone is sent. Each change comes after those that it needs.

#include "client/e2ee/group_log.h"

namespace sotto::e2ee {

/// What a member needs who has `known`, or nothing.
GroupChanges changesForMember(GroupLog& log, const std::optional<GroupRef>& known);
/// What shows someone that they are out, or no admin, and nothing that came after.
GroupChanges changesForOutsider(GroupLog& log, const protocol::AccountId& account);
/// With no title but the present one, and no roster but the latest among them.
std::vector<GroupChangesBody::Item> itemsOf(GroupLog& log, const GroupChanges& changes);

} // namespace sotto::e2ee
