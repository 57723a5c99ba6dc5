#include "tests/support/small_disk.h"

#include "tests/support/program.h"

#include <QDir>

namespace sotto::test {

// scripts/test-windows runs Wine in a mount namespace of its own.
SmallDisk::SmallDisk(QString folder)
    : m_folder(std::move(folder)),
      m_mounted(QDir().mkpath(m_folder) &&
                Program(u"/bin/mount"_s, {u"-ttmpfs"_s, u"-osize=64m,mode=700"_s, u"tmpfs"_s, m_folder})
                        .finish()
                        .exitCode == 0) {}

SmallDisk::~SmallDisk() {
    if (m_mounted)
        Program(u"/bin/umount"_s, {u"--lazy"_s, m_folder}).finish();
}

} // namespace sotto::test
