#pragma once

#include <QString>

namespace sotto::server {

/// Free space that a writer leaves alone: this much, or this share of a small disk if that is less.
struct DiskReserve {
    qint64 bytes = 0;
    qint64 percent = 0;
};

/// Deleting takes room in the write-ahead log. With this left, people can still fetch their mail from a
/// server that has filled its disk, and so make room.
inline constexpr DiskReserve DatabaseReserve{qint64{64} << 20, 25};
/// Files stop first, so that they cannot stop messages.
inline constexpr DiskReserve FileReserve{qint64{256} << 20, 40};

/// Negative inside the reserve. As good as endless if the system cannot tell.
qint64 spaceAbove(const DiskReserve& reserve, const QString& path);

/// Makes a file's content, or a folder's entries, durable. Leaves the reason for a failure in errno.
[[nodiscard]] bool syncPath(const QString& path);

} // namespace sotto::server
