#include "client/platform/disk.h"

#include "client/platform/disk_file.h"
#include "client/platform/windows/native.h"

#include <QDeadlineTimer>
#include <QDir>
#include <QFileInfo>
#include <QThread>

#include <io.h>
#include <sddl.h>

namespace sotto::platform {
namespace {

/// A virus scanner or the search index opens a file that has just been closed, for a moment.
constexpr auto ScannerPatience = 5s;

Error storageError(const QString& path, DWORD cause) {
    if (cause == ERROR_DISK_FULL)
        return {ErrorCode::DiskFull, {}};
    return {ErrorCode::Storage, path + ": "_L1 + qt_error_string(static_cast<int>(cause))};
}

HANDLE handleOf(int descriptor) {
    return toNative(::_get_osfhandle(descriptor));
}

/// Full access for this user, which what is made inside inherits, and nothing from the folder above.
std::unique_ptr<void, decltype(&::LocalFree)> privateAccess() {
    const std::wstring rules = u"D:P(A;OICI;FA;;;%1)"_s.arg(userOf(::GetCurrentProcess())).toStdWString();
    PSECURITY_DESCRIPTOR access = nullptr;
    ::ConvertStringSecurityDescriptorToSecurityDescriptorW(rules.c_str(), SDDL_REVISION_1, &access, nullptr);
    return {access, ::LocalFree};
}

bool restrictAccess(HANDLE file) {
    const auto access = privateAccess();
    return access && ::SetKernelObjectSecurity(file, DACL_SECURITY_INFORMATION, access.get());
}

std::optional<FileIdentity> identityBehind(HANDLE handle) {
    BY_HANDLE_FILE_INFORMATION facts{};
    if (::GetFileType(handle) != FILE_TYPE_DISK || !::GetFileInformationByHandle(handle, &facts))
        return std::nullopt;
    return FileIdentity{facts.dwVolumeSerialNumber,
                        (quint64{facts.nFileIndexHigh} << 32) | facts.nFileIndexLow};
}

} // namespace

QString nameForFolder(Handle folder) {
    const auto identity = identityBehind(toNative(folder));
    return identity ? u"sotto-%1-%2"_s.arg(identity->disk).arg(identity->file) : QString();
}

void syncFolder(const QString& folder) {
    const Handle opened = openShared(folder, GENERIC_WRITE, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    std::ignore = DiskFile(opened, folder, DiskFile::Owner::Destination).sync();
}

Result<> renameDurably(const QString& from, const QString& to) {
    const std::wstring source = nativePath(from);
    const std::wstring target = nativePath(to);
    const QDeadlineTimer patience(ScannerPatience);
    while (
        !::MoveFileExW(source.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) {
        const DWORD cause = ::GetLastError();
        if ((cause != ERROR_SHARING_VIOLATION && cause != ERROR_ACCESS_DENIED) || patience.hasExpired())
            return storageError(to, cause);
        QThread::msleep(20);
    }
    syncFolder(QFileInfo(to).absolutePath());
    return {};
}

std::optional<QString> syncFile(const QFileDevice& file) {
    if (::FlushFileBuffers(handleOf(file.handle())) || ::GetLastError() == ERROR_INVALID_FUNCTION)
        return std::nullopt;
    return qt_error_string();
}

void startWriteBack(const QFileDevice& /*file*/) {}

void dropFromSystemCache(const QString& path) {
    // Opening a file without buffering empties its cache.
    const DiskFile opened(openShared(path, GENERIC_READ, OPEN_EXISTING, FILE_FLAG_NO_BUFFERING), path,
                          DiskFile::Owner::Profile);
}

Result<bool> makePrivateFolder(const QString& path) {
    const std::wstring native = nativePath(path);
    const auto access = privateAccess();
    SECURITY_ATTRIBUTES attributes{sizeof(attributes), access.get(), FALSE};
    if (access && ::CreateDirectoryW(native.c_str(), &attributes))
        return true;
    const DWORD cause = ::GetLastError();
    if (cause != ERROR_ALREADY_EXISTS)
        return storageError(path, cause);
    // Its files have no permissions of their own, so one that the user has just made is closed as well.
    if (QDir(path).isEmpty(QDir::AllEntries | QDir::Hidden | QDir::System | QDir::NoDotAndDotDot)) {
        const OwnedHandle folder(
            toNative(openShared(path, READ_CONTROL | WRITE_DAC, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS)));
        restrictAccess(folder.get());
    }
    return false;
}

bool keepPrivate(QFileDevice& file) {
    // On a disk that can be carried away, or on a share, the list would shut out the same person on another
    // computer.
    const OwnedHandle home(toNative(
        openShared(QDir::homePath(), FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS)));
    HANDLE handle = handleOf(file.handle());
    if (identityBehind(handle).value_or(FileIdentity()).disk !=
        identityBehind(home.get()).value_or(FileIdentity()).disk)
        return true;
    const OwnedHandle reopened(::ReOpenFile(handle, READ_CONTROL | WRITE_DAC,
                                            FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, 0));
    return restrictAccess(reopened.get());
}

std::optional<FileIdentity> identityOf(const QString& path) {
    // A folder does not open in this way.
    const DiskFile file(openShared(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING), path, DiskFile::Owner::Source);
    return identityBehind(toNative(file.handle()));
}

std::optional<FileIdentity> identityOf(int descriptor) {
    return identityBehind(handleOf(descriptor));
}

/// The lock is an event that is named after the folder, in all the computer's sessions.
Result<std::unique_ptr<FolderLock>> FolderLock::take(const QString& folder) {
    const Handle opened = openShared(folder, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (opened == -1)
        return storageError(folder, ::GetLastError());
    const OwnedHandle owner(toNative(opened));
    const std::wstring name = (uR"(Global\)"_s + nameForFolder(opened)).toStdWString();
    const Handle event = fromNative(::CreateEventW(nullptr, TRUE, FALSE, name.c_str()));
    const DWORD cause = ::GetLastError();
    std::unique_ptr<FolderLock> lock(new FolderLock(event));
    if (cause == ERROR_ALREADY_EXISTS || cause == ERROR_ACCESS_DENIED)
        return std::unique_ptr<FolderLock>();
    if (event == -1)
        return storageError(folder, cause);
    return lock;
}

FolderLock::~FolderLock() {
    if (m_handle != -1)
        ::CloseHandle(toNative(m_handle));
}

} // namespace sotto::platform
