#pragma once

#ifdef __MINGW32__
#include <pthread.h>
#endif

namespace sotto {

/// This thread's one object of that type, which goes when the thread ends.
template <typename T>
T& perThread() {
#ifdef __MINGW32__
    // MinGW frees the memory of a thread_local before it runs the destructor.
    static const pthread_key_t key = [] {
        pthread_key_t made{};
        pthread_key_create(&made, [](void* object) { delete static_cast<T*>(object); });
        return made;
    }();
    if (pthread_getspecific(key) == nullptr)
        pthread_setspecific(key, new T);
    return *static_cast<T*>(pthread_getspecific(key));
#else
    thread_local T object;
    return object;
#endif
}

} // namespace sotto
