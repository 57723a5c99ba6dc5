#pragma once

// Reports on what files take up. Each opens a transaction of its own.

#include "client/core/transfer/server_files.h"

namespace sotto::core {

Result<LocalUsage> measureCopies(const Context& context);
/// Puts names and chats to what the server has listed.
Result<QList<ListedFile>> describeUploads(const Context& context, const std::vector<ServerFile>& listed);
/// Reads every whole copy, and gives the damaged ones.
Result<QList<ListedFile>> findDamagedCopies(const Context& context);

} // namespace sotto::core
