#pragma once

#include "server/cluster/cluster.h"
#include "server/daemon/metrics_server.h"
#include "server/daemon/process.h"
#include "server/net/gateway.h"
#include "server/setup/config.h"
#include "server/setup/control_socket.h"
#include "server/storage/worker_thread.h"
#include "server/voice/switchboard.h"

#include <QDeadlineTimer>
#include <QElapsedTimer>
#include <QTimer>

namespace sotto::server {

/// A running server: puts the parts together, and ends the event loop once it has stopped.
class Daemon {
public:
    /// `crypto` and `folder` outlive the daemon.
    Daemon(const crypto::Provider& crypto, DataFolder& folder, Config config);

    /// Gives the endpoint that it listens on. Touches the folder only once it has its ports.
    Result<Endpoint> start();
    /// Why the event loop ended. This and start() fail with Damaged, unworded, if the folder's database needs
    /// a repair.
    Result<> outcome() const;

private:
    Result<> claimFolder();
    void serveMetrics(ListeningSocket socket);
    Result<Snapshot> openStores(const protocol::ServerAddress& publicAddress);
    Result<Snapshot> openClusterStores(protocol::ServerAddress& publicAddress, RegistryNews& news);
    Result<> joinCluster(const RegistryNews& news);
    Error worded(const Error& failure) const;
    bool isStoring();
    void settle();
    void tick();
    void beginStop();
    void watchForDamage();
    void logStorageState();
    void logBusState();
    void followAuthority(const std::function<void()>& done);
    void obey(const QJsonObject& command, const ControlServer::Reply& reply);
    QJsonObject status();

    const crypto::Provider& m_crypto;
    DataFolder& m_folder;
    Config m_config;
    SystemClock m_clock;
    QElapsedTimer m_uptime;
    std::optional<QDeadlineTimer> m_stopDeadline;
    bool m_metDamage = false;
    bool m_stopsForRepair = false;
    bool m_loggedFailure = false;
    bool m_loggedBusFailure = false;
    SteadyTime m_nextAuthorityCheck{};
    qint64 m_loggedFileFailures = 0;
    QDeadlineTimer m_nextFileLog;
    QDeadlineTimer m_nextStorageLog;

    StopSignals m_signals{[this] { beginStop(); }};
    Poller m_poller{[this] { settle(); }};
    /// Before the threads, which may still be running their jobs when the daemon goes.
    std::optional<Router> m_router;
    std::optional<Cluster> m_cluster;
    WorkerThread<Store> m_storage{[this] { m_poller.wake(); }};
    WorkerThread<FileStore> m_files{[this] { m_poller.wake(); }};
    Switchboard m_switchboard{m_crypto};
    std::optional<Gateway> m_gateway;
    ControlServer m_control{[this](const auto& command, const auto& reply) { obey(command, reply); }};
    std::optional<MetricsServer> m_metrics;
    QTimer m_ticker;
};

} // namespace sotto::server
