#include "common/base/core_dumps.h"

#include <sys/resource.h>

#include <algorithm>

namespace sotto {

void forbidCoreDumps() {
    // Linux ignores a limit of 0 when it pipes dumps to a program, but a limit of 1 stops those too.
    // PR_SET_DUMPABLE would also shut out the desktop's portals, which read the caller's /proc entry.
    rlimit limit{};
    ::getrlimit(RLIMIT_CORE, &limit);
    limit.rlim_cur = std::min<rlim_t>(1, limit.rlim_max);
    ::setrlimit(RLIMIT_CORE, &limit);
}

} // namespace sotto
