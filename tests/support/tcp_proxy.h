#pragma once

#include "common/base/literals.h"

#include <QTcpServer>

namespace sotto::test {

/// Forwards loopback connections to a loopback port, on the test's event loop.
class TcpProxy {
public:
    explicit TcpProxy(quint16 targetPort);

    quint16 port() const { return m_server.serverPort(); }
    QString address() const { return u"127.0.0.1:%1"_s.arg(port()); }
    int connectionCount() const { return m_connections; }

    /// The open connections, and all that come before thaw(), go dead for good: they stay open and lose
    /// every byte, as after a laptop's sleep.
    void freeze();
    void thaw() { m_frozen = false; }
    /// Closes the open connections.
    void cut();

private:
    void accept();

    QTcpServer m_server;
    quint16 m_targetPort;
    int m_connections = 0;
    /// Connections with a number up to this one are dead.
    int m_deadUpTo = 0;
    bool m_frozen = false;
};

} // namespace sotto::test
