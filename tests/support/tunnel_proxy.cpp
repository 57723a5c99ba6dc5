#include "tests/support/tunnel_proxy.h"

#include "common/base/literals.h"

#include <QTcpSocket>
#include <QUrl>
#include <QtEndian>

namespace sotto::test {

TunnelProxy::TunnelProxy() : m_port(m_server.listen(QHostAddress::LocalHost) ? m_server.serverPort() : 0) {
    QObject::connect(&m_server, &QTcpServer::newConnection, &m_server, [this] {
        while (QTcpSocket* client = m_server.nextPendingConnection())
            QObject::connect(client, &QTcpSocket::readyRead, &m_server,
                             [this, client] { negotiate(*client); });
    });
}

QString TunnelProxy::url(const QString& scheme) const {
    return u"%1://127.0.0.1:%2"_s.arg(scheme).arg(m_port);
}

void TunnelProxy::stop() {
    m_server.close();
    for (QTcpSocket* socket : m_server.findChildren<QTcpSocket*>())
        socket->abort();
}

/// On loopback, each of these short requests comes in one piece.
void TunnelProxy::negotiate(QTcpSocket& client) {
    const QByteArray request = client.readAll();
    if (request.startsWith("CONNECT ")) {
        const QUrl target(u"//"_s + QString::fromLatin1(request.split(' ').value(1)));
        tunnel(client, target.host(), static_cast<quint16>(target.port()), "HTTP/1.1 200 OK\r\n\r\n");
    } else if (request.size() < 7) {
        client.write("\x05\x00"_ba);
    } else {
        const bool isName = request.at(3) == 3;
        tunnel(client, isName ? QString::fromLatin1(request.sliced(5).chopped(2)) : u"an address"_s,
               qFromBigEndian<quint16>(request.last(2).constData()),
               "\x05\x00\x00\x01\x7f\x00\x00\x01\x00\x01"_ba);
    }
}

void TunnelProxy::tunnel(QTcpSocket& client, const QString& host, quint16 port, const QByteArray& answer) {
    if (!hosts.contains(host))
        hosts << host;
    client.disconnect(&m_server);
    auto* upstream = new QTcpSocket(&m_server);
    upstream->connectToHost(QHostAddress::LocalHost, port);
    client.write(answer);
    for (const auto& [from, to] : {std::pair(&client, upstream), std::pair(upstream, &client)}) {
        QObject::connect(from, &QTcpSocket::readyRead, to,
                         [from = from, to = to] { to->write(from->readAll()); });
        QObject::connect(from, &QTcpSocket::errorOccurred, to, &QTcpSocket::disconnectFromHost);
    }
}

} // namespace sotto::test
