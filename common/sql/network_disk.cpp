#include "common/sql/network_disk.h"

#include "common/base/literals.h"

#include <QDir>
#include <QStorageInfo>

namespace sotto::sql {

bool isOnNetworkDisk(const QString& folder) {
    static const QByteArrayList types{
        "nfs",         "nfs4",           "cifs",           "smb3",       "afs",
        "ceph",        "lustre",         "gpfs",           "fuse.sshfs", "fuse.glusterfs",
        "fuse.rclone", "fuse.ceph-fuse", "fuse.gvfsd-fuse"};
    const QStorageInfo disk(folder);
    // On Windows a share is \\host\name, by its path or behind a drive's letter. A disk is \\?\Volume{...}.
    const QString device = disk.device().isEmpty() ? QDir::toNativeSeparators(disk.rootPath())
                                                   : QString::fromUtf8(disk.device());
    const bool isWindowsShare =
        device.startsWith(uR"(\\)") && (!device.startsWith(uR"(\\?\)") || device.startsWith(uR"(\\?\UNC)"));
    return isWindowsShare || types.contains(disk.fileSystemType());
}

} // namespace sotto::sql
