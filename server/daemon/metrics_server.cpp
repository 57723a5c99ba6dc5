#include "server/daemon/metrics_server.h"

#include "common/base/literals.h"

#include <QTcpSocket>
#include <QTimer>

namespace sotto::server {
namespace {

constexpr qint64 MaxHttpRequestSize = 8192;
constexpr qsizetype MaxScrapers = 8;
constexpr auto ScrapeDeadline = 10s;

QByteArray httpResponse(const QByteArray& status, const QByteArray& body) {
    return "HTTP/1.1 " + status +
           "\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\nContent-Length: " +
           QByteArray::number(body.size()) + "\r\nConnection: close\r\n\r\n" + body;
}

} // namespace

MetricsServer::MetricsServer(Descriptor listening, std::function<QByteArray()> metrics,
                             std::function<Health()> health)
    : m_metrics(std::move(metrics)), m_health(std::move(health)) {
    m_server.setSocketDescriptor(listening.release());
    QObject::connect(&m_server, &QTcpServer::newConnection, &m_server, [this] {
        while (QTcpSocket* socket = m_server.nextPendingConnection())
            serve(socket);
    });
    // QTcpServer stops accepting after any error.
    QObject::connect(&m_server, &QTcpServer::acceptError, &m_server,
                     [this] { QTimer::singleShot(1s, &m_server, &QTcpServer::resumeAccepting); });
}

void MetricsServer::serve(QTcpSocket* socket) {
    if (const auto open = m_server.findChildren<QTcpSocket*>(); open.size() > MaxScrapers)
        delete open.front();
    socket->setReadBufferSize(MaxHttpRequestSize);
    QTimer::singleShot(ScrapeDeadline, socket, &QObject::deleteLater);
    QObject::connect(socket, &QTcpSocket::disconnected, socket, &QObject::deleteLater);
    QObject::connect(socket, &QTcpSocket::readyRead, socket, [this, socket] {
        if (!socket->peek(MaxHttpRequestSize).contains("\r\n\r\n"))
            return;
        socket->write(respondTo(socket->readLine()));
        socket->disconnectFromHost();
    });
}

QByteArray MetricsServer::respondTo(const QByteArray& requestLine) const {
    const QByteArrayList words = requestLine.split(' ');
    const QByteArray path = words.value(1).split('?').front();
    if (words.front() != "GET")
        return httpResponse("405 Method Not Allowed", "Use GET.\n");
    if (path == "/metrics")
        return httpResponse("200 OK", m_metrics());
    if (path != "/healthz" && path != "/readyz")
        return httpResponse("404 Not Found", "Try /metrics, /healthz or /readyz.\n");

    const Health health = m_health();
    QByteArray faults = health.isStoring ? "" : "cannot store messages\n";
    // A node without NATS still serves, and so do all others: a load balancer must not take them all out.
    if (!health.hasNats && path == "/healthz")
        faults += "cannot reach NATS\n";
    return faults.isEmpty() ? httpResponse("200 OK", "ok\n")
                            : httpResponse("503 Service Unavailable", faults);
}

} // namespace sotto::server
