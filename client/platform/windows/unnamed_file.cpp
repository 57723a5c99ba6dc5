#include "client/platform/unnamed_file.h"

#include "client/platform/windows/native.h"

#include <QDir>
#include <QUuid>

namespace sotto::platform {
namespace {

/// Windows then removes it when its last handle closes, however the process ends.
bool setDoomed(const DiskFile& file, bool isDoomed) {
    FILE_DISPOSITION_INFO fate{isDoomed};
    return ::SetFileInformationByHandle(toNative(file.handle()), FileDispositionInfo, &fate, sizeof(fate));
}

bool renameWithoutReplacing(const DiskFile& file, const std::wstring& path) {
    const std::size_t nameSize = path.size() * sizeof(wchar_t);
    std::vector<FILE_RENAME_INFO> request(2 + (nameSize / sizeof(FILE_RENAME_INFO)));
    request.front().FileNameLength = static_cast<DWORD>(nameSize);
    std::memcpy(reinterpret_cast<char*>(request.data()) + offsetof(FILE_RENAME_INFO, FileName), path.data(),
                nameSize);
    return ::SetFileInformationByHandle(toNative(file.handle()), FileRenameInfo, request.data(),
                                        static_cast<DWORD>(std::span(request).size_bytes()));
}

/// The mark that makes Windows warn before it runs a file, and Office open it protected. It names no origin.
/// FAT has no place for it.
void markAsDownloaded(const QString& path) {
    const DiskFile mark(openShared(path + ":Zone.Identifier"_L1, GENERIC_WRITE, CREATE_ALWAYS), path,
                        DiskFile::Owner::Destination);
    if (mark.write(0, "[ZoneTransfer]\r\nZoneId=3\r\n"))
        std::ignore = mark.sync();
}

} // namespace

UnnamedFile::UnnamedFile(DiskFile file, QByteArray hiddenPath)
    : m_file(std::move(file)), m_hiddenPath(std::move(hiddenPath)) {}

UnnamedFile::~UnnamedFile() = default;

Result<std::unique_ptr<UnnamedFile>> UnnamedFile::create(const QString& folder) {
    QDir().mkpath(folder);
    const QString path = folder + "/.sotto-"_L1 + QUuid::createUuid().toString(QUuid::Id128);
    DiskFile file(openShared(path, GENERIC_WRITE | DELETE, CREATE_NEW), folder, DiskFile::Owner::Destination);
    if (file.handle() == -1 || !setDoomed(file, true))
        return file.failure();
    return std::unique_ptr<UnnamedFile>(new UnnamedFile(std::move(file)));
}

std::optional<qsizetype> UnnamedFile::longestName() const {
    // In units of UTF-16, of which a name never has more than it has bytes of UTF-8.
    DWORD longest = 0;
    ::GetVolumeInformationByHandleW(toNative(m_file.handle()), nullptr, 0, nullptr, &longest, nullptr,
                                    nullptr, 0);
    return longest > 0 ? std::optional<qsizetype>(longest) : std::nullopt;
}

Result<bool> UnnamedFile::takeName(const QString& path) const {
    const std::wstring name = nativePath(path);
    if (setDoomed(m_file, false) && renameWithoutReplacing(m_file, name)) {
        // Nothing can run it while it is open for writing.
        markAsDownloaded(path);
        return true;
    }
    const DWORD cause = ::GetLastError();
    const Error failure = m_file.failure();
    setDoomed(m_file, true);
    if (cause == ERROR_ALREADY_EXISTS || cause == ERROR_FILE_EXISTS)
        return false;
    return failure;
}

} // namespace sotto::platform
