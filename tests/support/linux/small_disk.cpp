#include "tests/support/small_disk.h"

#include "common/base/literals.h"

#include <QDir>

#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

namespace sotto::test {
namespace {

bool writeProcFile(const QString& name, const QByteArray& content) {
    QFile file("/proc/self/"_L1 + name);
    return file.open(QIODevice::WriteOnly | QIODevice::Unbuffered) && file.write(content) == content.size();
}

bool enterOwnMountNamespace() {
    const auto sameId = [](uint id) { return u"%1 %1 1"_s.arg(id).toLatin1(); };
    const QByteArray user = sameId(::geteuid());
    const QByteArray group = sameId(::getegid());
    const bool entered =
        ::unshare(CLONE_NEWNS) == 0 ||
        (::unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 && writeProcFile(u"setgroups"_s, "deny") &&
         writeProcFile(u"uid_map"_s, user) && writeProcFile(u"gid_map"_s, group));
    return entered && ::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0;
}

} // namespace

SmallDisk::SmallDisk(QString folder) : m_folder(std::move(folder)) {
    static const bool isolated = enterOwnMountNamespace();
    m_mounted =
        isolated && QDir().mkpath(m_folder) &&
        ::mount("tmpfs", QFile::encodeName(m_folder).constData(), "tmpfs", 0, "size=64m,mode=700") == 0;
}

SmallDisk::~SmallDisk() {
    if (m_mounted)
        ::umount2(QFile::encodeName(m_folder).constData(), MNT_DETACH);
}

} // namespace sotto::test
