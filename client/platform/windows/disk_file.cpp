#include "client/platform/disk_file.h"

#include "client/platform/windows/native.h"

#include <QDir>

namespace sotto::platform {
namespace {

/// Windows counts tenths of a microsecond since 1601.
qint64 inNanoseconds(LARGE_INTEGER time) {
    constexpr quint64 UnixEpoch = 116'444'736'000'000'000;
    return static_cast<qint64>((static_cast<quint64>(time.QuadPart) - UnixEpoch) * 100);
}

OVERLAPPED positionAt(qint64 offset) {
    OVERLAPPED position{};
    position.Offset = static_cast<DWORD>(offset);
    position.OffsetHigh = static_cast<DWORD>(offset >> 32);
    return position;
}

DWORD portionOf(qsizetype size) {
    return static_cast<DWORD>(std::min<qsizetype>(size, 1 << 30));
}

} // namespace

DiskFile::~DiskFile() {
    if (m_handle != -1)
        ::CloseHandle(toNative(m_handle));
}

Result<DiskFile> DiskFile::openSource(const QString& path) {
    if (QFileInfo(path).isDir())
        return notAFile(path, true);
    DiskFile file(-1, path, Owner::Source);
    file.m_handle = openShared(path, GENERIC_READ, OPEN_EXISTING);
    if (file.m_handle == -1)
        return file.failure();
    if (::GetFileType(toNative(file.m_handle)) != FILE_TYPE_DISK)
        return notAFile(path, false);
    return file;
}

Result<DiskFile> DiskFile::openInProfile(const QString& path) {
    // Both inherit the profile's permissions.
    QDir().mkdir(QFileInfo(path).path());
    DiskFile file(-1, path, Owner::Profile);
    file.m_handle = openShared(path, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS);
    if (file.m_handle == -1)
        return file.failure();
    return file;
}

Result<ByteView> DiskFile::read(qint64 offset, MutableBytes buffer) const {
    qsizetype filled = 0;
    for (DWORD got = 1; got > 0 && filled < std::ssize(buffer); filled += got) {
        OVERLAPPED position = positionAt(offset + filled);
        if (!::ReadFile(toNative(m_handle), &buffer[filled], portionOf(std::ssize(buffer) - filled), &got,
                        &position) &&
            ::GetLastError() != ERROR_HANDLE_EOF)
            return failure();
    }
    return ByteView(buffer.data(), filled);
}

Result<> DiskFile::write(qint64 offset, ByteView bytes) const {
    DWORD put = 0;
    for (qsizetype written = 0; written < bytes.size(); written += put) {
        OVERLAPPED position = positionAt(offset + written);
        if (!::WriteFile(toNative(m_handle), bytes.data() + written, portionOf(bytes.size() - written), &put,
                         &position))
            return failure();
    }
    return {};
}

Result<> DiskFile::stream(qint64 offset, ByteView bytes) const {
    // Windows writes behind by itself.
    return write(offset, bytes);
}

Result<> DiskFile::truncate(qint64 size) const {
    FILE_END_OF_FILE_INFO end{};
    end.EndOfFile.QuadPart = size;
    if (status().size > size &&
        !::SetFileInformationByHandle(toNative(m_handle), FileEndOfFileInfo, &end, sizeof(end)))
        return failure();
    return {};
}

Result<> DiskFile::sync() const {
    if (!::FlushFileBuffers(toNative(m_handle)))
        return failure();
    return {};
}

DiskFile::Status DiskFile::status() const {
    LARGE_INTEGER size{};
    FILE_BASIC_INFO times{};
    ::GetFileSizeEx(toNative(m_handle), &size);
    ::GetFileInformationByHandleEx(toNative(m_handle), FileBasicInfo, &times, sizeof(times));
    return {size.QuadPart, inNanoseconds(times.LastWriteTime), inNanoseconds(times.ChangeTime)};
}

bool DiskFile::isDiskFull() {
    const DWORD cause = ::GetLastError();
    return cause == ERROR_DISK_FULL || cause == ERROR_HANDLE_DISK_FULL;
}

} // namespace sotto::platform
