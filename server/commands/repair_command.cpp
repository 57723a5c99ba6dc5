#include "server/commands/commands.h"
#include "server/setup/repair.h"

namespace sotto::server {

Result<> repair(Invocation& call) {
    if (call.folder.isNode()) {
        return refusal(
            u"%1 is a node, and PostgreSQL holds its data. Use pg_amcheck, or \"sotto-server restore "
            "FILE\" with an empty database."_s.arg(call.folder.path()));
    }
    if (auto locked = call.lockStoppedServer(); !locked)
        return locked;
    const auto repaired = repairDatabase(call.folder);
    if (!repaired)
        return repaired.error();
    printLine(repaired->value_or(u"Nothing in %1 is damaged."_s.arg(call.folder.databasePath())));
    return {};
}

} // namespace sotto::server
