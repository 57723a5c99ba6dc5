#include "client/platform/confinement/confinement.h"

#include <sched.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <memory>

namespace sotto::platform {
namespace {

constexpr std::array AllowedCalls{SCMP_SYS(read),
                                  SCMP_SYS(write),
                                  SCMP_SYS(close),
                                  SCMP_SYS(brk),
                                  SCMP_SYS(mmap),
                                  SCMP_SYS(mremap),
                                  SCMP_SYS(munmap),
                                  SCMP_SYS(mprotect),
                                  SCMP_SYS(madvise),
                                  SCMP_SYS(futex),
                                  SCMP_SYS(sched_yield),
                                  SCMP_SYS(sched_getaffinity),
                                  SCMP_SYS(set_robust_list),
                                  SCMP_SYS(rseq),
                                  SCMP_SYS(rt_sigaction),
                                  SCMP_SYS(rt_sigprocmask),
                                  SCMP_SYS(rt_sigreturn),
                                  SCMP_SYS(sigaltstack),
                                  SCMP_SYS(eventfd2),
                                  SCMP_SYS(clock_gettime),
                                  SCMP_SYS(getrandom),
                                  SCMP_SYS(getpid),
                                  SCMP_SYS(gettid),
                                  SCMP_SYS(exit),
                                  SCMP_SYS(exit_group)};

bool limitMemory([[maybe_unused]] qint64 bytes) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    // A sanitizer's own tables are far larger.
    return true;
#else
    const rlimit limit{static_cast<rlim_t>(bytes), static_cast<rlim_t>(bytes)};
    return ::setrlimit(RLIMIT_AS, &limit) == 0;
#endif
}

} // namespace

bool confine(qint64 memory) {
    ::closefrom(STDERR_FILENO + 1);
    const std::unique_ptr<void, void (*)(scmp_filter_ctx)> filter(seccomp_init(SCMP_ACT_ERRNO(EPERM)),
                                                                  seccomp_release);
    bool isSet = filter && limitMemory(memory) && ::prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 &&
                 seccomp_attr_set(filter.get(), SCMP_FLTATR_CTL_TSYNC, 1) == 0;
    for (const int call : AllowedCalls)
        isSet = isSet && seccomp_rule_add(filter.get(), SCMP_ACT_ALLOW, call, 0) == 0;
#ifdef __SANITIZE_ADDRESS__
    // UBSan tests a virtual call's object by writing it into a pipe.
    isSet = isSet && seccomp_rule_add(filter.get(), SCMP_ACT_ALLOW, SCMP_SYS(pipe2), 0) == 0;
#endif
    // Threads, and no processes. A filter cannot see the flags of clone3, so the C library is made to do
    // without it.
    const scmp_arg_cmp isThread{0, SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD};
    return isSet &&
           seccomp_rule_add_array(filter.get(), SCMP_ACT_ALLOW, SCMP_SYS(clone), 1, &isThread) == 0 &&
           seccomp_rule_add(filter.get(), SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3), 0) == 0 &&
           seccomp_load(filter.get()) == 0;
}

} // namespace sotto::platform
