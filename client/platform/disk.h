#pragma once

#include "client/platform/handle.h"
#include "common/base/result.h"

#include <QFileDevice>

namespace sotto::platform {

/// Makes the names in `folder` durable, where its file system can.
void syncFolder(const QString& folder);
/// Replaces `to`. After a crash one of the two names is there. Fails with DiskFull or Storage.
Result<> renameDurably(const QString& from, const QString& to);
/// Makes what has been flushed durable, where the file system can. On failure it gives the system's reason.
std::optional<QString> syncFile(const QFileDevice& file);
/// Has the disk start on what has been written, without waiting for it.
void startWriteBack(const QFileDevice& file);
/// So that the next reading comes from the disk.
void dropFromSystemCache(const QString& path);
/// For the owner alone. Gives false if it was there. Fails with DiskFull or Storage.
Result<bool> makePrivateFolder(const QString& path);

/// For the owner alone, where the file system has permissions. Call it before the first write. On failure
/// qt_error_string() has the reason.
[[nodiscard]] bool keepPrivate(QFileDevice& file);

/// Tells an ordinary file from every other on this computer, whatever it is called.
struct FileIdentity {
    quint64 disk = 0;
    quint64 file = 0;

    bool operator==(const FileIdentity&) const = default;
};
/// Nothing for what is missing, or is a folder, a pipe or a device.
std::optional<FileIdentity> identityOf(const QString& path);
/// Of a standard stream.
std::optional<FileIdentity> identityOf(int descriptor);

/// The exclusive right to a folder, which ends with the process, however that ends. Unlike QLockFile it
/// writes nothing, so it can be had on a full disk.
class FolderLock {
public:
    /// Null if another has it. Fails with Storage.
    static Result<std::unique_ptr<FolderLock>> take(const QString& folder);
    Q_DISABLE_COPY_MOVE(FolderLock)
    ~FolderLock();

private:
    explicit FolderLock(Handle handle) : m_handle(handle) {}

    Handle m_handle;
};

} // namespace sotto::platform
