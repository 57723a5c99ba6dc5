#include "tests/support/tcp_proxy.h"

#include <QTcpSocket>

namespace sotto::test {

TcpProxy::TcpProxy(quint16 targetPort) : m_targetPort(targetPort) {
    if (!m_server.listen(QHostAddress::LocalHost))
        qFatal("the proxy cannot listen");
    QObject::connect(&m_server, &QTcpServer::newConnection, &m_server, [this] { accept(); });
}

void TcpProxy::freeze() {
    m_frozen = true;
    m_deadUpTo = m_connections;
}

void TcpProxy::cut() {
    for (QTcpSocket* socket : m_server.findChildren<QTcpSocket*>())
        socket->abort();
}

void TcpProxy::accept() {
    while (QTcpSocket* client = m_server.nextPendingConnection()) {
        const int number = ++m_connections;
        if (m_frozen)
            m_deadUpTo = number;
        auto* upstream = new QTcpSocket(&m_server);
        upstream->connectToHost(QHostAddress::LocalHost, m_targetPort);

        for (const auto& [from, to] : {std::pair(client, upstream), std::pair(upstream, client)}) {
            QObject::connect(from, &QTcpSocket::readyRead, to, [this, number, from = from, to = to] {
                const QByteArray bytes = from->readAll();
                if (number > m_deadUpTo && to->state() != QTcpSocket::UnconnectedState)
                    to->write(bytes);
            });
            QObject::connect(from, &QTcpSocket::errorOccurred, to, [this, number, to = to] {
                if (number > m_deadUpTo)
                    to->disconnectFromHost();
            });
        }
    }
}

} // namespace sotto::test
