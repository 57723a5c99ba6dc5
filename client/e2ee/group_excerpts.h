#pragma once

// What of a group's log someone is sent. Each change comes after those that it needs.

#include "client/e2ee/group_log.h"

namespace sotto::e2ee {

/// What a member needs who has `known`, or nothing.
GroupChanges changesForMember(GroupLog& log, const std::optional<GroupRef>& known);
/// What shows someone that they are out, or no admin, and nothing that came after.
GroupChanges changesForOutsider(GroupLog& log, const protocol::AccountId& account);
/// The same, for themselves. If nothing here has put them out since the last term that opened with them, the
/// terms up to that one, which show them whom to ask.
GroupChanges changesForFormerMember(GroupLog& log, const protocol::AccountId& account);
/// With no title but the present one, and no roster but the latest among them. A `member` who has been in
/// since before the last handover gets that one's too, which shows them whose word to take for the latest.
std::vector<GroupChangesBody::Item> itemsOf(GroupLog& log, const GroupChanges& changes,
                                            const Seat* member = nullptr);

} // namespace sotto::e2ee
