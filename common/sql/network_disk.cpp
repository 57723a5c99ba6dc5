#include "common/sql/network_disk.h"

#include "common/base/literals.h"

#include <QStorageInfo>

namespace sotto::sql {

bool isOnNetworkDisk(const QString& folder) {
    static const QByteArrayList types{
        "nfs",         "nfs4",           "cifs",           "smb3",       "afs",
        "ceph",        "lustre",         "gpfs",           "fuse.sshfs", "fuse.glusterfs",
        "fuse.rclone", "fuse.ceph-fuse", "fuse.gvfsd-fuse"};
    return types.contains(QStorageInfo(folder).fileSystemType());
}

} // namespace sotto::sql
