#include "server/setup/control_socket.h"

#include "server/setup/wording.h"

#include <QJsonDocument>
#include <QLocalSocket>
#include <QPointer>

namespace sotto::server {
namespace {

constexpr int ControlTimeoutMs = 30'000;
constexpr qint64 MaxCommandSize = 4096;

QByteArray jsonLine(const QJsonObject& object) {
    return QJsonDocument(object).toJson(QJsonDocument::Compact) + '\n';
}

} // namespace

ControlServer::ControlServer(Handler handler) : m_handler(std::move(handler)) {
    QObject::connect(&m_server, &QLocalServer::newConnection, &m_server, [this] {
        while (QLocalSocket* socket = m_server.nextPendingConnection())
            serve(socket);
    });
}

Result<> ControlServer::listen(DataFolder& folder) {
    const auto path = folder.socketPath();
    if (!path)
        return path.error();
    QLocalServer::removeServer(*path);
    if (!m_server.listen(*path)) {
        return refusal(
            u"Cannot create admin.sock in %1 (%2). Check the folder's permissions and free space."_s.arg(
                folder.path(), m_server.errorString()));
    }
    return {};
}

void ControlServer::serve(QLocalSocket* socket) {
    socket->setReadBufferSize(MaxCommandSize);
    QObject::connect(socket, &QLocalSocket::disconnected, socket, &QObject::deleteLater);
    QObject::connect(socket, &QLocalSocket::readyRead, socket, [this, socket] {
        if (!socket->canReadLine())
            return;
        m_handler(QJsonDocument::fromJson(socket->readLine()).object(),
                  [asker = QPointer(socket)](const QJsonObject& reply) {
                      if (asker) {
                          asker->write(jsonLine(reply));
                          asker->flush();
                      }
                  });
    });
}

Result<std::optional<QJsonObject>> askServer(DataFolder& folder, const QJsonObject& command) {
    const auto path = folder.socketPath();
    if (!path)
        return path.error();
    QLocalSocket socket;
    socket.connectToServer(*path);
    if (!socket.waitForConnected(ControlTimeoutMs)) {
        if (socket.error() == QLocalSocket::ServerNotFoundError ||
            socket.error() == QLocalSocket::ConnectionRefusedError)
            return std::optional<QJsonObject>();
        return refusal(u"Cannot reach the server in %1 (%2). Run this as the folder's owner."_s.arg(
            folder.path(), socket.errorString()));
    }
    socket.write(jsonLine(command));
    while (!socket.canReadLine()) {
        if (!socket.waitForReadyRead(ControlTimeoutMs))
            return Error{
                ErrorCode::Unreachable,
                u"The server in %1 did not answer. Look at its log, and try again."_s.arg(folder.path())};
    }
    const QJsonObject reply = QJsonDocument::fromJson(socket.readLine()).object();
    if (reply.contains("error"_L1))
        return refusal(reply["error"_L1].toString());
    return std::optional(reply);
}

} // namespace sotto::server
