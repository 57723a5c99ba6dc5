#include "tests/simulation/world/disk.h"

#include "common/base/literals.h"

#include <QDirIterator>

#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <filesystem>

namespace sotto::simulation {
namespace {

std::vector<Disk*> allDisks;

bool isWatched(const Disk* disk) {
    return disk->whenFull || disk->afterWrite;
}

Disk* watchedDiskOf(int descriptor) {
    if (std::ranges::none_of(allDisks, isWatched))
        return nullptr;
    const auto file = std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor));
    const QString folder = QString::fromStdString(file.parent_path());
    const auto found = std::ranges::find(allDisks, folder, &Disk::path);
    return found == allDisks.end() ? nullptr : *found;
}

} // namespace

Disk::Disk() : m_folder(qEnvironmentVariable("SOTTO_DISKS", u"/dev/shm"_s) + "/sotto-simulation-XXXXXX"_L1) {
    if (!m_folder.isValid())
        qFatal("Cannot make %s.", qUtf8Printable(m_folder.path()));
    allDisks.push_back(this);
}

Disk::~Disk() {
    std::erase(allDisks, this);
}

DiskImage Disk::imageOf(const QString& folder) {
    DiskImage image;
    for (QDirIterator files(folder, QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
        QFile file(files.next());
        // SQLite rebuilds that index after a crash, whatever it holds.
        if (!file.fileName().endsWith("-shm"_L1) && file.open(QIODevice::ReadOnly))
            image.insert(file.fileName().sliced(folder.size() + 1), file.readAll());
    }
    return image;
}

void Disk::replaceWith(const DiskImage& image) {
    QDir(path()).removeRecursively();
    QDir().mkpath(path());
    for (const auto& [name, content] : image.asKeyValueRange()) {
        QFile file(m_folder.filePath(name));
        QDir().mkpath(QFileInfo(file).path());
        if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size())
            qFatal("Cannot write %s.", qUtf8Printable(file.fileName()));
    }
}

} // namespace sotto::simulation

/// Takes the place of the C library's, by which SQLite writes.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" ssize_t pwrite64(int descriptor, const void* bytes, size_t size, off64_t offset) {
    const sotto::simulation::Disk* disk = sotto::simulation::watchedDiskOf(descriptor);
    if (struct stat file{}; disk != nullptr && disk->whenFull && ::fstat(descriptor, &file) == 0 &&
                            offset + static_cast<off64_t>(size) > file.st_size) {
        disk->whenFull();
        errno = ENOSPC;
        return -1;
    }
    const ssize_t written = ::syscall(SYS_pwrite64, descriptor, bytes, size, offset);
    if (const auto afterWrite = disk != nullptr ? disk->afterWrite : nullptr)
        afterWrite();
    return written;
}

/// No machine loses power here.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" int fsync(int /*descriptor*/) {
    return 0;
}

extern "C" int fdatasync(int /*descriptor*/) {
    return 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
