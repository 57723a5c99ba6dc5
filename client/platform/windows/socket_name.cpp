#include "client/platform/socket_name.h"

#include "client/platform/windows/native.h"

namespace sotto::platform {

SocketName::SocketName(const QString& folder)
    : m_folder(openShared(folder, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS)) {}

SocketName::~SocketName() {
    if (m_folder != -1)
        ::CloseHandle(toNative(m_folder));
}

QString SocketName::toString() const {
    return m_folder == -1 ? QString() : nameForFolder(m_folder);
}

bool SocketName::trust(qintptr socket) {
    // Any user can make a pipe of any name.
    ULONG listener = 0;
    if (!::GetNamedPipeServerProcessId(toNative(socket), &listener))
        return false;
    const OwnedHandle process(::OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, listener));
    if (!process || userOf(process.get()) != userOf(::GetCurrentProcess()))
        return false;
    ::AllowSetForegroundWindow(listener);
    return true;
}

} // namespace sotto::platform
