#pragma once

// The files of a removed member stay until the admin deletes them, because their messages still reach their
// readers. The name is gone by then, so the account's number stands for them.

#include "server/commands/commands.h"

namespace sotto::server {

/// Follows the removal of that account: deletes its files if --files says so, or else says what is kept.
Result<> settleFilesOf(const Invocation& call, AccountNumber removed);

} // namespace sotto::server
