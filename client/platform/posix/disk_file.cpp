#include "client/platform/disk_file.h"

#include "client/platform/posix/flavour.h"

#include <QDir>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

namespace sotto::platform {
namespace {

constexpr qint64 StreamStep = qint64{8} * 1024 * 1024;
constexpr qint64 StreamStepsInFlight = 32;

/// A name that is not UTF-8 reaches the program with U+FFFD in it, so it has to be found in its folder.
QByteArray nativeSourcePath(const QString& path) {
    const QFileInfo file(path);
    if (!file.fileName().contains(QChar::ReplacementCharacter) || file.exists())
        return QFile::encodeName(path);
    QByteArrayList matches;
    std::error_code failure;
    for (std::filesystem::directory_iterator entry(file.path().toStdString(), failure), end; entry != end;
         entry.increment(failure)) {
        if (QFile::decodeName(entry->path().filename().c_str()) == file.fileName())
            matches.append(entry->path().c_str());
    }
    return matches.size() == 1 ? matches.first() : QFile::encodeName(path);
}

qint64 inNanoseconds(const timespec& time) {
    // Unsigned, because a file may claim any date and these are only compared.
    return static_cast<qint64>((static_cast<quint64>(time.tv_sec) * 1'000'000'000U) + time.tv_nsec);
}

} // namespace

DiskFile::~DiskFile() {
    if (m_handle >= 0)
        ::close(m_handle);
}

Result<DiskFile> DiskFile::openSource(const QString& path) {
    // Without O_NONBLOCK, opening a pipe waits for a writer.
    DiskFile file(::open(nativeSourcePath(path).constData(), O_RDONLY | O_CLOEXEC | O_NONBLOCK), path,
                  Owner::Source);
    struct stat facts{};
    if (file.m_handle < 0 || ::fstat(file.m_handle, &facts) != 0)
        return file.failure();
    if (S_ISREG(facts.st_mode))
        return file;
    return notAFile(path, S_ISDIR(facts.st_mode));
}

Result<DiskFile> DiskFile::openInProfile(const QString& path) {
    ::mkdir(QFile::encodeName(QFileInfo(path).path()).constData(), S_IRWXU);
    DiskFile file(
        ::open(QFile::encodeName(path).constData(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR), path,
        Owner::Profile);
    if (file.m_handle < 0)
        return file.failure();
    return file;
}

Result<ByteView> DiskFile::read(qint64 offset, MutableBytes buffer) const {
    qsizetype filled = 0;
    while (filled < std::ssize(buffer)) {
        const ssize_t got = ::pread(m_handle, &buffer[filled], buffer.size() - filled, offset + filled);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return failure();
        filled += std::max<ssize_t>(got, 0);
    }
    return ByteView(buffer.data(), filled);
}

Result<> DiskFile::write(qint64 offset, ByteView bytes) const {
    for (qsizetype written = 0; written < bytes.size();) {
        const ssize_t put =
            ::pwrite(m_handle, bytes.data() + written, bytes.size() - written, offset + written);
        if (put < 0 && errno != EINTR)
            return failure();
        written += std::max<ssize_t>(put, 0);
    }
    return {};
}

Result<> DiskFile::stream(qint64 offset, ByteView bytes) const {
    auto written = write(offset, bytes);
    const qint64 step = (offset + bytes.size()) / StreamStep;
    if (written && step > offset / StreamStep) {
        const qint64 first = std::max<qint64>(step - StreamStepsInFlight, 0);
        letGoOfCache(m_handle, first * StreamStep, (step - first) * StreamStep);
    }
    return written;
}

Result<> DiskFile::truncate(qint64 size) const {
    if (status().size > size && ::ftruncate(m_handle, size) != 0)
        return failure();
    return {};
}

Result<> DiskFile::sync() const {
    if (!syncDescriptor(m_handle))
        return failure();
    return {};
}

DiskFile::Status DiskFile::status() const {
    struct stat facts{};
    ::fstat(m_handle, &facts);
    return {facts.st_size, inNanoseconds(modifiedAt(facts)), inNanoseconds(changedAt(facts))};
}

bool DiskFile::isDiskFull() {
    return errno == ENOSPC || errno == EDQUOT;
}

} // namespace sotto::platform
