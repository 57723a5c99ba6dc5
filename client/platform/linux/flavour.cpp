#include "client/platform/posix/flavour.h"

#include "client/platform/disk.h"
#include "client/platform/process.h"

#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

namespace sotto::platform {

bool syncDescriptor(int descriptor) {
    return ::fsync(descriptor) == 0;
}

void letGoOfCache(int descriptor, qint64 offset, qint64 size) {
    ::posix_fadvise(descriptor, offset, size, POSIX_FADV_DONTNEED);
}

timespec modifiedAt(const struct stat& facts) {
    return facts.st_mtim;
}

timespec changedAt(const struct stat& facts) {
    return facts.st_ctim;
}

void startWriteBack(const QFileDevice& file) {
    ::sync_file_range(file.handle(), 0, 0, SYNC_FILE_RANGE_WRITE);
}

void widenOutputPipe() {
    ::fcntl(STDOUT_FILENO, F_SETPIPE_SZ, 1 << 19);
}

void releaseFreeMemory() {
    ::malloc_trim(0);
}

bool hasDisplay() {
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY");
}

} // namespace sotto::platform
