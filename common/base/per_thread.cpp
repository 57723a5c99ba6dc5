#include "common/base/per_thread.h"

#ifdef __MINGW32__
#include <windows.h>

namespace sotto {

ThreadSlot::ThreadSlot(void (*destroy)(void* object)) : m_index(::FlsAlloc(destroy)) {}

void* ThreadSlot::get() const {
    return ::FlsGetValue(m_index);
}

void ThreadSlot::set(void* object) const {
    ::FlsSetValue(m_index, object);
}

} // namespace sotto
#endif
