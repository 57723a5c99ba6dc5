#include "client/gui/app/instance_channel.h"

#include "common/base/literals.h"

#include <QLocalSocket>

namespace sotto::gui {
namespace {

constexpr int CallTimeoutMs = 3000;
constexpr qsizetype LongestCall = 4096;

} // namespace

bool InstanceChannel::callOwner(const QString& profile, const QString& link) {
    const platform::SocketName name(profile);
    QLocalSocket socket;
    socket.connectToServer(name.toString());
    if (!socket.waitForConnected(CallTimeoutMs) || !platform::SocketName::trust(socket.socketDescriptor()))
        return false;
    const QString call =
        qEnvironmentVariable(ActivationTokenVariable).simplified() + u'\t' + link.simplified();
    socket.write(call.toUtf8().left(LongestCall - 1) + '\n');
    return socket.bytesToWrite() == 0 || socket.waitForBytesWritten(CallTimeoutMs);
}

InstanceChannel::InstanceChannel(const QString& profile) : m_name(profile) {
    // What is there was left by a crash. If listening fails, a second window says that the profile is in use.
    QLocalServer::removeServer(m_name.toString());
    m_server.listen(m_name.toString());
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
