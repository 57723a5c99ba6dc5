#include "client/platform/windows/native.h"

#include "common/base/literals.h"

#include <QDir>

#include <sddl.h>

#include <array>

namespace sotto::platform {

std::wstring nativePath(const QString& path) {
    const QString absolute = QDir::toNativeSeparators(QFileInfo(path).absoluteFilePath());
    if (absolute.startsWith(uR"(\\?\)") || absolute.startsWith(uR"(\\.\)"))
        return absolute.toStdWString();
    return (absolute.startsWith(uR"(\\)") ? uR"(\\?\UNC)"_s + absolute.sliced(1) : uR"(\\?\)"_s + absolute)
        .toStdWString();
}

Handle openShared(const QString& path, DWORD access, DWORD creation, DWORD flags) {
    const std::wstring native = nativePath(path);
    return fromNative(::CreateFileW(native.c_str(), access,
                                    FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, creation,
                                    flags, nullptr));
}

QString userOf(HANDLE process) {
    HANDLE opened = nullptr;
    if (!::OpenProcessToken(process, TOKEN_QUERY, &opened))
        return {};
    const OwnedHandle token(opened);
    struct {
        TOKEN_USER user;
        std::array<BYTE, SECURITY_MAX_SID_SIZE> identifier;
    } facts{};
    DWORD size = 0;
    wchar_t* text = nullptr;
    if (!::GetTokenInformation(token.get(), TokenUser, &facts, sizeof(facts), &size) ||
        !::ConvertSidToStringSidW(facts.user.User.Sid, &text))
        return {};
    QString user = QString::fromWCharArray(text);
    ::LocalFree(text);
    return user;
}

} // namespace sotto::platform
