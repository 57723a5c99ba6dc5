#include "client/platform/disk_file.h"

#include <QCoreApplication>

namespace sotto::platform {

DiskFile::DiskFile(Handle handle, QString path, Owner owner)
    : m_handle(handle), m_path(std::move(path)), m_owner(owner) {}

DiskFile::DiskFile(DiskFile&& other) noexcept
    : DiskFile(std::exchange(other.m_handle, -1), std::move(other.m_path), other.m_owner) {}

Error DiskFile::notAFile(const QString& path, bool isFolder) {
    const QString reason =
        isFolder ? QCoreApplication::translate("Error", "it is a folder; pack it into an archive first")
                 : QCoreApplication::translate("Error", "it is not an ordinary file");
    return {ErrorCode::FileUnreadable, path + ": "_L1 + reason};
}

Error DiskFile::failure() const {
    const bool isFull = isDiskFull();
    const QString reason = qt_error_string();
    if (m_owner == Owner::Profile)
        return {isFull ? ErrorCode::DiskFull : ErrorCode::Storage, reason};
    return {m_owner == Owner::Source ? ErrorCode::FileUnreadable : ErrorCode::FileUnwritable,
            m_path + ": "_L1 + reason};
}

} // namespace sotto::platform
