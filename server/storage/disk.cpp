#include "server/storage/disk.h"

#include <QFile>

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>

namespace sotto::server {

qint64 spaceAbove(const DiskReserve& reserve, const QString& path) {
    std::error_code error;
    const auto disk = std::filesystem::space(QFile::encodeName(path).toStdString(), error);
    if (error || disk.capacity == 0)
        return std::numeric_limits<qint64>::max() / 2;
    return static_cast<qint64>(disk.available) -
           std::min(reserve.bytes, static_cast<qint64>(disk.capacity / 100) * reserve.percent);
}

bool syncPath(const QString& path) {
    const int descriptor = ::open(QFile::encodeName(path).constData(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    const bool synced = ::fsync(descriptor) == 0;
    ::close(descriptor);
    return synced;
}

} // namespace sotto::server
