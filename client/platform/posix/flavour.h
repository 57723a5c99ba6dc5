#pragma once

// What the sources in this folder need and POSIX does not define. Each Unix system has its own.

#include <QtGlobal>

#include <sys/stat.h>

namespace sotto::platform {

/// Through the drive's own cache too. On failure errno is set.
bool syncDescriptor(int descriptor);
/// Starts writing what is dirty in this range, drops what is clean, and waits for neither. A `size` of zero
/// reaches to the end.
void letGoOfCache(int descriptor, qint64 offset, qint64 size);

timespec modifiedAt(const struct stat& facts);
timespec changedAt(const struct stat& facts);

} // namespace sotto::platform
