#include "client/platform/disk_file.h"

#include <QCoreApplication>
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

DiskFile::DiskFile(int descriptor, QString path, Owner owner)
    : m_descriptor(descriptor), m_path(std::move(path)), m_owner(owner) {}

DiskFile::DiskFile(DiskFile&& other) noexcept
    : DiskFile(std::exchange(other.m_descriptor, -1), std::move(other.m_path), other.m_owner) {}

DiskFile::~DiskFile() {
    if (m_descriptor >= 0)
        ::close(m_descriptor);
}

Result<DiskFile> DiskFile::openSource(const QString& path) {
    // Without O_NONBLOCK, opening a pipe waits for a writer.
    DiskFile file(::open(nativeSourcePath(path).constData(), O_RDONLY | O_CLOEXEC | O_NONBLOCK), path,
                  Owner::Source);
    struct stat facts{};
    if (file.m_descriptor < 0 || ::fstat(file.m_descriptor, &facts) != 0)
        return file.failure();
    if (S_ISREG(facts.st_mode))
        return file;
    const QString reason =
        S_ISDIR(facts.st_mode)
            ? QCoreApplication::translate("Error", "it is a folder; pack it into an archive first")
            : QCoreApplication::translate("Error", "it is not an ordinary file");
    return Error{ErrorCode::FileUnreadable, path + ": "_L1 + reason};
}

Result<DiskFile> DiskFile::openInProfile(const QString& path) {
    ::mkdir(QFile::encodeName(QFileInfo(path).path()).constData(), S_IRWXU);
    DiskFile file(
        ::open(QFile::encodeName(path).constData(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR), path,
        Owner::Profile);
    if (file.m_descriptor < 0)
        return file.failure();
    return file;
}

Result<ByteView> DiskFile::read(qint64 offset, MutableBytes buffer) const {
    qsizetype filled = 0;
    while (filled < std::ssize(buffer)) {
        const ssize_t got = ::pread(m_descriptor, &buffer[filled], buffer.size() - filled, offset + filled);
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
            ::pwrite(m_descriptor, bytes.data() + written, bytes.size() - written, offset + written);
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
        // This starts writing what is dirty, drops what is clean, and waits for neither.
        const qint64 first = std::max<qint64>(step - StreamStepsInFlight, 0);
        ::posix_fadvise(m_descriptor, first * StreamStep, (step - first) * StreamStep, POSIX_FADV_DONTNEED);
    }
    return written;
}

Result<> DiskFile::truncate(qint64 size) const {
    if (status().size > size && ::ftruncate(m_descriptor, size) != 0)
        return failure();
    return {};
}

Result<> DiskFile::sync() const {
    if (::fsync(m_descriptor) != 0)
        return failure();
    return {};
}

DiskFile::Status DiskFile::status() const {
    struct stat facts{};
    ::fstat(m_descriptor, &facts);
    return {facts.st_size, inNanoseconds(facts.st_mtim), inNanoseconds(facts.st_ctim)};
}

Error DiskFile::failure() const {
    const int code = errno;
    const QString reason = qt_error_string(code);
    if (m_owner == Owner::Profile)
        return {code == ENOSPC || code == EDQUOT ? ErrorCode::DiskFull : ErrorCode::Storage, reason};
    return {m_owner == Owner::Source ? ErrorCode::FileUnreadable : ErrorCode::FileUnwritable,
            m_path + ": "_L1 + reason};
}

} // namespace sotto::platform
