#pragma once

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

/// The exclusive right to a folder, which ends with the process, however that ends. Unlike QLockFile it
/// writes nothing, so it can be had on a full disk.
class FolderLock {
public:
    /// Null if another has it. Fails with Storage.
    static Result<std::unique_ptr<FolderLock>> take(const QString& folder);
    Q_DISABLE_COPY_MOVE(FolderLock)
    ~FolderLock();

private:
    explicit FolderLock(int descriptor) : m_descriptor(descriptor) {}

    int m_descriptor;
};

} // namespace sotto::platform
