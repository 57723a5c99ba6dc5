#pragma once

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
        /// Moves with every write, and no program can set it back.
        qint64 changed = 0;
    };

    /// Takes over `descriptor`. `path` is what errors name.
    DiskFile(int descriptor, QString path, Owner owner);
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

    int descriptor() const { return m_descriptor; }
    /// What errno says, for the call that has just failed.
    Error failure() const;

private:
    int m_descriptor;
    QString m_path;
    Owner m_owner;
};

} // namespace sotto::platform
