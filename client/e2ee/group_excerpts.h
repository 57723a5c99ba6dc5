#pragma once

// What of a group's log someone is sent. Each change comes after those that it needs.

#include "client/e2ee/group_log.h"

namespace sotto::e2ee {

/// A revocation of its author that crossed the change, if one is here.
const GroupChange* revocationBeside(GroupLog& log, const GroupChange& change);

/// What a member needs who has `known`, or nothing.
GroupChanges changesForMember(GroupLog& log, const std::optional<GroupRef>& known);
/// What shows someone that they are out, or no admin, and nothing that came after.
GroupChanges changesForOutsider(GroupLog& log, const protocol::AccountId& account);
/// Whether whoever has these heads has all that changesForOutsider() has found.
bool hasBeenShown(const GroupLog& log, const GroupChanges& proof, const std::vector<ChangeId>& heads);
/// With no title but the present one, and no roster but the latest among them.
std::vector<GroupChangesBody::Item> itemsOf(GroupLog& log, const GroupChanges& changes);

/// Makes a change of which author and time are set remove someone who is out here, and still in at `theirs`.
/// False unless they have all that they may be shown, and its author owned the group there and has yet to.
bool placeSecondRemoval(GroupLog& log, GroupChange& removal, const protocol::AccountId& doubter,
                        const GroupRef& theirs);

} // namespace sotto::e2ee
