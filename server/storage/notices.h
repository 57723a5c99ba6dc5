#pragma once

// Which notices of missed mail are left where mail is deleted unread. Both databases go by this.

#include "common/sql/database.h"
#include "server/storage/mailboxes.h"

#include <map>

namespace sotto::server {

/// Takes rows of mailbox, id, sender, size and header.
MailHead headIn(const sql::Rows& row);
/// Mailboxes::newestOfEachSender() of what is in the table.
std::vector<MailHead> newestHeads(sql::Database& database, MailboxId mailbox);
/// For each mailbox, the highest position among `heads`.
std::map<MailboxId, MailPosition> highestPositions(std::span<const MailHead> heads);

struct ExpiryPlan {
    /// These become notices, where they are.
    std::vector<MailSlot> cut;
    std::vector<MailSlot> erased;
};

/// `heads` are expired envelopes and the notices before them, in any order, and may repeat. Of each device's
/// in each mailbox, the newest stays as the notice. A reader goes in order, so one that is listening has
/// either been sent all that the notice stands for, or has yet to reach it.
ExpiryPlan planExpiry(std::vector<MailHead> heads);

/// Tells `heir` who had mail waiting for the `dropped` devices of its account, other than those themselves.
/// Comes before their mailboxes are dropped. False if nobody had.
bool leaveNotices(Mailboxes& mailboxes, std::span<const Device> dropped, const Device& heir);

} // namespace sotto::server
