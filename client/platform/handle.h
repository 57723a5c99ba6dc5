#pragma once

#include <QtGlobal>

namespace sotto::platform {

/// What the system calls something that is open: a descriptor, or Windows's HANDLE. -1 is none.
#ifdef Q_OS_WIN
using Handle = qintptr;
#else
using Handle = int;
#endif

} // namespace sotto::platform
