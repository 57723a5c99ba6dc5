#pragma once

#include <QTcpServer>

namespace sotto::test {

/// A SOCKS5 and HTTP proxy on loopback, on the test's event loop. Whatever host it is asked for, it connects
/// to that port on loopback.
class TunnelProxy {
public:
    TunnelProxy();

    QString url(const QString& scheme) const;
    /// The hosts that it was asked for, each once, as they were given.
    QStringList hosts;
    /// Closes its port and every tunnel.
    void stop();

private:
    void negotiate(QTcpSocket& client);
    void tunnel(QTcpSocket& client, const QString& host, quint16 port, const QByteArray& answer);

    QTcpServer m_server;
    quint16 m_port;
};

} // namespace sotto::test
