#pragma once

#include "server/net/descriptor.h"

#include <QTcpServer>

#include <functional>

namespace sotto::server {

/// Just enough HTTP for a scraper or a load balancer: GET /metrics and GET /healthz.
class MetricsServer {
public:
    MetricsServer(Descriptor listening, std::function<QByteArray()> metrics, std::function<bool()> isHealthy);

private:
    void serve(QTcpSocket* socket);
    QByteArray respondTo(const QByteArray& requestLine) const;

    std::function<QByteArray()> m_metrics;
    std::function<bool()> m_isHealthy;
    QTcpServer m_server;
};

} // namespace sotto::server
