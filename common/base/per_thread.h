#pragma once

namespace sotto {

#ifdef __MINGW32__
/// A pointer for each thread, which Windows itself keeps. MinGW frees the memory of a thread_local before it
/// runs the destructor, and its pthread_key_create() can hang for ever while another thread ends.
class ThreadSlot {
public:
    explicit ThreadSlot(void (*destroy)(void* object));

    void* get() const;
    void set(void* object) const;

private:
    unsigned long m_index;
};
#endif

/// This thread's one object of that type, which goes when the thread ends.
template <typename T>
T& perThread() {
#ifdef __MINGW32__
    static const ThreadSlot slot([](void* object) { delete static_cast<T*>(object); });
    if (slot.get() == nullptr)
        slot.set(new T);
    return *static_cast<T*>(slot.get());
#else
    thread_local T object;
    return object;
#endif
}

} // namespace sotto
