#include "common/crypto/fork_count.h"

#include "common/crypto/require.h"

#include <pthread.h>

namespace sotto::crypto {

unsigned forkCount() {
    // Written only in a new child, which has one thread.
    static unsigned forks = 0;
#ifndef _WIN32
    static const bool watching = pthread_atfork(nullptr, nullptr, [] { ++forks; }) == 0;
    require(watching, "pthread_atfork");
#endif
    return forks;
}

} // namespace sotto::crypto
