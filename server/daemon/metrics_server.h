#pragma once

#include "server/net/descriptor.h"

#include <QTcpServer>

#include <functional>

namespace sotto::server {

struct Health {
    bool isStoring = false;
    /// True on a single server, which needs none.
    bool hasNats = false;
};

/// Just enough HTTP for a scraper or a load balancer: GET /metrics, /healthz and /readyz.
class MetricsServer {
public:
    MetricsServer(Descriptor listening, std::function<QByteArray()> metrics, std::function<Health()> health);

private:
    void serve(QTcpSocket* socket);
    QByteArray respondTo(const QByteArray& requestLine) const;

    std::function<QByteArray()> m_metrics;
    std::function<Health()> m_health;
    QTcpServer m_server;
};

} // namespace sotto::server
