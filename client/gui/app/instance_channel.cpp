#include "client/gui/app/instance_channel.h"

#include "common/base/literals.h"

#include <QFile>
#include <QLocalSocket>

#include <fcntl.h>
#include <unistd.h>

namespace sotto::gui {
namespace {

constexpr int CallTimeoutMs = 3000;
constexpr qsizetype LongestCall = 4096;

} // namespace

InstanceChannel::SocketPath::SocketPath(const QString& folder)
    : m_folder(::open(QFile::encodeName(folder).constData(), O_PATH | O_DIRECTORY | O_CLOEXEC)) {}

InstanceChannel::SocketPath::~SocketPath() {
    if (m_folder >= 0)
        ::close(m_folder);
}

QString InstanceChannel::SocketPath::toString() const {
    return u"/proc/self/fd/%1/window.socket"_s.arg(m_folder);
}

bool InstanceChannel::callOwner(const QString& profile, const QString& link) {
    const SocketPath path(profile);
    QLocalSocket socket;
    socket.connectToServer(path.toString());
    if (!socket.waitForConnected(CallTimeoutMs))
        return false;
    const QString call =
        qEnvironmentVariable(ActivationTokenVariable).simplified() + u'\t' + link.simplified();
    socket.write(call.toUtf8().left(LongestCall - 1) + '\n');
    return socket.waitForBytesWritten(CallTimeoutMs);
}

InstanceChannel::InstanceChannel(const QString& profile) : m_path(profile) {
    // What is there was left by a crash. If listening fails, a second window says that the profile is in use.
    QLocalServer::removeServer(m_path.toString());
    m_server.listen(m_path.toString());
    connect(&m_server, &QLocalServer::newConnection, this, &InstanceChannel::takeCall);
}

void InstanceChannel::takeCall() {
    while (QLocalSocket* socket = m_server.nextPendingConnection()) {
        socket->setReadBufferSize(LongestCall);
        connect(socket, &QLocalSocket::disconnected, socket, &QObject::deleteLater);
        connect(socket, &QLocalSocket::readyRead, this, [this, socket] {
            if (!socket->canReadLine())
                return;
            const QString call = QString::fromUtf8(socket->readLine());
            Q_EMIT called(call.section(u'\t', 1).trimmed(), call.section(u'\t', 0, 0));
        });
    }
}

} // namespace sotto::gui
