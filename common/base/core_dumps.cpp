#include "common/base/core_dumps.h"

#ifdef _WIN32
#include <windows.h>
// MinGW-w64's werapi.h does not compile.
extern "C" HRESULT WINAPI WerSetFlags(DWORD flags);
#else
#include <sys/resource.h>
#endif

#include <algorithm>

namespace sotto {

void forbidCoreDumps() {
#ifdef _WIN32
    // Windows Error Reporting would write the memory to disk, and offer to send it.
    ::SetErrorMode(::GetErrorMode() | SEM_NOGPFAULTERRORBOX);
    // A hang or a fast failure is reported all the same.
    constexpr DWORD WithoutHeap = 1;
    ::WerSetFlags(WithoutHeap);
#else
    // Linux ignores a limit of 0 when it pipes dumps to a program, but a limit of 1 stops those too.
    // PR_SET_DUMPABLE would also shut out the desktop's portals, which read the caller's /proc entry.
    rlimit limit{};
    ::getrlimit(RLIMIT_CORE, &limit);
    limit.rlim_cur = std::min<rlim_t>(1, limit.rlim_max);
    ::setrlimit(RLIMIT_CORE, &limit);
#endif
}

} // namespace sotto
