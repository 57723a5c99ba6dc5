#pragma once

#include "client/platform/handle.h"
#include "common/base/bytes.h"
#include "common/base/result.h"

namespace sotto::platform {

/// An open file that is read and written by position, with no buffer.
class DiskFile {
public:
    /// Whose file it is, which decides how its failures are worded.
    enum class Owner : std::uint8_t { Profile, Source, Destination };

    /// Times are in nanoseconds.
    struct Status {
        qint64 size = 0;
        qint64 modified = 0;
        /// Moves with every write, also when a program sets `modified` back.
        qint64 changed = 0;
    };

    /// Takes over `handle`. `path` is what errors name.
    DiskFile(Handle handle, QString path, Owner owner);
    DiskFile(DiskFile&& other) noexcept;
    DiskFile& operator=(DiskFile&&) = delete;
    ~DiskFile();

    /// A file that the user chose. Fails with FileUnreadable, also for a folder, a pipe or a device.
    static Result<DiskFile> openSource(const QString& path);
    /// Creates it, and its folder, for the owner alone if they are missing.
    static Result<DiskFile> openInProfile(const QString& path);

    /// Shorter than `buffer` only where the file ends.
    Result<ByteView> read(qint64 offset, MutableBytes buffer) const;
    Result<> write(qint64 offset, ByteView bytes) const;
    /// As write(), for a file that is written once from start to end. The disk works while the rest arrives,
    /// and a large file passes through the system's cache without filling it.
    Result<> stream(qint64 offset, ByteView bytes) const;
    Result<> truncate(qint64 size) const;
    Result<> sync() const;
    Status status() const;

    Handle handle() const { return m_handle; }
    /// What the system says about the call that has just failed.
    Error failure() const;

private:
    static Error notAFile(const QString& path, bool isFolder);
    static bool isDiskFull();

    Handle m_handle;
    QString m_path;
    Owner m_owner;
};

} // namespace sotto::platform
