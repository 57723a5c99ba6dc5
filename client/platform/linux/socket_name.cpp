#include "client/platform/socket_name.h"

#include <QFile>

#include <fcntl.h>
#include <unistd.h>

namespace sotto::platform {

SocketName::SocketName(const QString& folder)
    : m_folder(::open(QFile::encodeName(folder).constData(), O_PATH | O_DIRECTORY | O_CLOEXEC)) {}

SocketName::~SocketName() {
    if (m_folder >= 0)
        ::close(m_folder);
}

QString SocketName::toString() const {
    // A socket's path has room for only 107 bytes.
    return QStringLiteral("/proc/self/fd/%1/window.socket").arg(m_folder);
}

bool SocketName::trust(qintptr /*socket*/) {
    // Nobody else can make a socket in the folder.
    return true;
}

} // namespace sotto::platform
