#include "server/daemon/daemon.h"

#include "common/sql/network_disk.h"
#include "server/daemon/addresses.h"
#include "server/daemon/metrics.h"
#include "server/setup/cluster_files.h"
#include "server/setup/first_start.h"
#include "server/setup/repair.h"
#include "server/setup/wording.h"
#include "server/storage/postgres/postgres_store.h"

#include <QCoreApplication>
#include <QJsonArray>

namespace sotto::server {
namespace {

/// How long a stopping server waits for peers to read what it has for them.
constexpr auto StopGrace = 2s;
constexpr auto LongestNodeStop = 5s;
constexpr auto AuthorityCheckInterval = 2s;
/// A nearly full disk fails and recovers many times a second.
constexpr auto StorageLogInterval = 5s;

} // namespace

Daemon::Daemon(const crypto::Provider& crypto, DataFolder& folder, Config config)
    : m_crypto(crypto), m_folder(folder), m_config(std::move(config)) {
    QObject::connect(&m_ticker, &QTimer::timeout, &m_ticker, [this] { tick(); });
    // A node holds nothing that lasts, and has answered only for what is committed.
    if (m_config.cluster)
        m_signals.exitAfter(LongestNodeStop);
}

Result<Endpoint> Daemon::start() {
    auto socket = claimPort(m_config.listen, "--listen"_L1);
    if (!socket)
        return socket.error();
    m_config.listen = socket->endpoint;
    auto metricsSocket = m_config.metrics ? claimPort(*m_config.metrics, "--metrics"_L1) : ListeningSocket();
    if (!metricsSocket)
        return metricsSocket.error();
    if (const auto claimed = claimFolder(); !claimed)
        return claimed.error();

    protocol::ServerAddress publicAddress = publicAddressFor(m_config);
    RegistryNews news;
    auto snapshot = m_config.cluster ? openClusterStores(publicAddress, news) : openStores(publicAddress);
    auto tls = snapshot ? TlsContext::create(snapshot->authority) : snapshot.error();
    if (snapshot.is(ErrorCode::Damaged) && !m_config.cluster)
        return snapshot.error();
    if (!tls)
        return worded(tls.error());
    Router& router =
        m_router.emplace(m_crypto, m_clock, m_storage, m_files, m_config.policy, *std::move(snapshot));
    if (const auto joined = m_config.cluster ? joinCluster(news) : Result<>(); !joined)
        return joined.error();
    // Only now: scripts take an open port for a server that is ready, and ask it for an invite.
    if (!socket->listen())
        return portRefusal(socket->endpoint, "--listen"_L1, errno);
    if (m_config.metrics && !metricsSocket->listen())
        return portRefusal(metricsSocket->endpoint, "--metrics"_L1, errno);
    const Gateway& gateway =
        m_gateway.emplace(m_poller, router, *std::move(tls), std::move(socket->descriptor),
                          std::min(m_config.maxConnections, claimDescriptors()));
    qCInfo(serverLog, "data in %s; invites point to %s; room for %zu connections",
           qUtf8Printable(m_cluster ? m_config.cluster->database.toString() : m_folder.path()),
           qPrintable(publicAddress.toString()), gateway.maxConnections());

    if (router.node().registry.clients().empty())
        qCInfo(serverLog,
               "nobody has joined; \"sotto-server invite --owner\" prints the link for your team's owner");

    router.serveCalls(m_switchboard);
    if (!m_switchboard.listen(m_poller, m_config.listen)) {
        const QString reason = qt_error_string(errno);
        qCWarning(serverLog, "Cannot use the UDP port of %s: %s. Calls will go over TLS, with more delay.",
                  qPrintable(m_config.listen.toString()), qUtf8Printable(reason));
    }
    if (m_config.metrics)
        serveMetrics(*std::move(metricsSocket));
    m_uptime.start();
    m_ticker.start(Router::TickInterval);
    if (m_cluster)
        tick();
    return m_config.listen;
}

Result<> Daemon::outcome() const {
    if (m_stopsForRepair)
        return ErrorCode::Damaged;
    if (!m_cluster || !m_cluster->storeWentBack())
        return {};
    return refusal(
        u"PostgreSQL has gone back to older data. Start every node again; clients then repair the rest."_s);
}

Result<> Daemon::claimFolder() {
    if (auto created = m_folder.create(); !created)
        return created;
    if (!m_config.cluster && sql::isOnNetworkDisk(m_folder.path())) {
        return refusal(
            u"%1 is on a network drive, where the database can be corrupted. Move it to a local disk, "
            "and give that with --data."_s.arg(m_folder.path()));
    }
    Result<bool> locked = false;
    retryBriefly([&] {
        locked = m_folder.tryLock();
        return !locked || *locked;
    });
    if (!locked)
        return locked.error();
    if (!*locked) {
        return refusal(
            u"%1 is in use by another server. Stop that one, or choose another folder with --data."_s.arg(
                m_folder.path()));
    }
    if (m_config.cluster && QFile::exists(m_folder.databasePath())) {
        return refusal(
            u"%1 holds a single server's data. Move it into the cluster with \"sotto-server migrate\", "
            "or choose another folder."_s.arg(m_folder.path()));
    }
    // Before anything is stored, so that a start that fails leaves the database empty.
    if (m_config.cluster) {
        if (const auto bus = NatsConnection::open(m_config.cluster->nats); !bus)
            return ClusterAddress::natsRefusal(bus.error());
    }
    const auto established = establishServer(m_folder, m_config, m_crypto);
    return established ? m_control.listen(m_folder) : established;
}

Result<Snapshot> Daemon::openStores(const protocol::ServerAddress& publicAddress) {
    Result<Snapshot> snapshot = ErrorCode::Damaged;
    const auto load = [&](Store& store) -> Result<> {
        snapshot = Snapshot::load(store, m_crypto);
        if (!snapshot)
            return snapshot.error();
        // A full disk must not keep the server from starting: people make room by fetching their mail.
        if (!store.write([&] { store.settings().setPublicAddress(publicAddress); }))
            qCWarning(serverLog,
                      "Cannot store the address for invites. Give --host to \"sotto-server invite\".");
        return {};
    };
    const qint64 maxSize = m_config.maxDatabaseSize;
    auto opened = m_storage.open([&] { return SqliteStore::open(m_folder.databasePath(), maxSize); }, load);
    if (opened)
        opened =
            m_files.open([&] { return m_folder.openFiles(maxSize); }, [](FileStore&) { return Result<>(); });
    return opened ? std::move(snapshot) : opened.error();
}

/// A node that names no host takes the cluster's.
Result<Snapshot> Daemon::openClusterStores(protocol::ServerAddress& publicAddress, RegistryNews& news) {
    Result<Snapshot> snapshot = ErrorCode::Damaged;
    const auto load = [&](Store& store) -> Result<> {
        Result<> result = store.write([&] {
            store.lockRegistry();
            if (!m_config.host)
                publicAddress = store.settings().publicAddress().value_or(publicAddress);
            store.settings().setPublicAddress(publicAddress);
            m_config.shareWith(store);
        });
        result =
            result ? store.read([&] { news = dynamic_cast<PostgresStore&>(store).news().first(); }) : result;
        snapshot = result ? Snapshot::load(store, m_crypto) : result.error();
        return snapshot ? Result<>() : snapshot.error();
    };
    const PostgresAddress& address = m_config.cluster->database;
    auto opened = m_storage.open([&] { return PostgresStore::open(address); }, load);
    if (opened)
        opened = m_files.open([&] { return openClusterFiles(*m_config.cluster, m_crypto); },
                              [](FileStore&) { return Result<>(); });
    return opened ? std::move(snapshot) : opened.error();
}

Result<> Daemon::joinCluster(const RegistryNews& news) {
    Cluster& cluster = m_cluster.emplace(*m_router, m_switchboard, news, [this] { m_poller.wake(); });
    if (const auto connected = cluster.connect(m_config.cluster->nats); !connected)
        return ClusterAddress::natsRefusal(connected.error());
    return m_folder.becomeNode(m_config.cluster->sources);
}

Error Daemon::worded(const Error& failure) const {
    return m_config.cluster ? m_config.cluster->databaseRefusal(failure) : m_folder.worded(failure);
}

bool Daemon::isStoring() {
    return !m_router->node().jobs.failure() && (!m_cluster || m_cluster->reachesStore());
}

void Daemon::serveMetrics(ListeningSocket socket) {
    m_config.metrics = socket.endpoint;
    m_metrics.emplace(
        std::move(socket.descriptor),
        [this] { return renderMetrics(*m_router, *m_gateway, m_switchboard, m_folder, m_cluster); },
        [this] {
            return Health{isStoring() && !m_gateway->isStopping(),
                          !m_cluster || m_cluster->bus().isConnected()};
        });
    qCInfo(serverLog, "metrics on http://%s/metrics", qPrintable(socket.endpoint.toString()));
}

void Daemon::settle() {
    m_storage.collect();
    m_files.collect();
    if (m_cluster)
        m_cluster->collect();
    JobQueue& jobs = m_router->node().jobs;
    if (m_stopDeadline)
        jobs.hurry();
    m_gateway->settle();
    if (m_cluster)
        m_cluster->flush();
    if (m_stopDeadline && jobs.isIdle() && m_files.isIdle() &&
        (m_stopDeadline->hasExpired() || !m_gateway->hasUnsentOutput()))
        QCoreApplication::exit();
}

void Daemon::tick() {
    const SteadyTime now(m_uptime.elapsed());
    m_gateway->tick(now);
    if (!m_stopDeadline)
        m_router->tick(now);
    if (m_cluster && !m_stopDeadline) {
        m_cluster->tick(now);
        logBusState();
        if (now >= m_nextAuthorityCheck) {
            m_nextAuthorityCheck = SteadyTime::max();
            followAuthority(
                [this] { m_nextAuthorityCheck = SteadyTime(m_uptime.elapsed()) + AuthorityCheckInterval; });
        }
        if (m_cluster->storeWentBack()) {
            beginStop();
            return;
        }
    }
    watchForDamage();
    logStorageState();
    settle();
}

/// `rotate-ca` may have replaced the one in the store.
void Daemon::followAuthority(const std::function<void()>& done) {
    using Stored = Result<crypto::CertificateAuthority>;
    Node& node = m_router->node();
    node.jobs.submit(
        Effect::Reads,
        [present = node.authority.certificate()](Store& store) -> Stored {
            return store.settings().authorityCertificate() == present ? ErrorCode::KeyUnchanged
                                                                      : store.settings().authority();
        },
        [this, &node, done](const Stored& stored) {
            if (auto tls = stored && stored->certificate() != node.authority.certificate()
                               ? TlsContext::create(*stored)
                               : ErrorCode::KeyUnchanged) {
                m_gateway->replaceTls(*std::move(tls));
                node.setAuthority(*stored);
                // If this fails, the next start does it.
                std::ignore = m_folder.rememberAuthority(stored->certificate());
                qCInfo(serverLog, "the CA has been replaced");
            }
            done();
        });
}

void Daemon::beginStop() {
    if (m_stopDeadline)
        return;
    qCInfo(serverLog, "stopping");
    m_stopDeadline.emplace(StopGrace);
    m_gateway->stop();
    m_router->node().jobs.stopWaiting();
    if (m_cluster)
        m_cluster->leave();
    settle();
}

/// It stops only for a repair that is known to work, because it might not start again on the damaged data.
void Daemon::watchForDamage() {
    const Node& node = m_router->node();
    if (m_cluster || m_stopDeadline || node.jobs.statistics().damage + node.counters.damagedEnvelopes == 0 ||
        std::exchange(m_metDamage, true))
        return;
    const auto repairable = std::make_shared<Result<bool>>(false);
    m_files.post([repairable, &folder = m_folder](FileStore&) { *repairable = rehearseRepair(folder); },
                 [this, repairable] {
                     if (!*repairable) {
                         qCWarning(serverLog, "%s", qUtf8Printable(repairable->error().detail));
                     } else if (**repairable && !m_stopDeadline) {
                         qCWarning(serverLog,
                                   "The database is damaged. The server stops briefly to repair it.");
                         m_stopsForRepair = true;
                         QTimer::singleShot(0, &m_ticker, [this] { beginStop(); });
                     }
                 });
}

void Daemon::logStorageState() {
    if (const qint64 failures = m_router->node().counters.fileFailures;
        failures > m_loggedFileFailures && m_nextFileLog.hasExpired()) {
        m_loggedFileFailures = failures;
        m_nextFileLog.setRemainingTime(1min);
        qCWarning(
            serverLog,
            "A file transfer failed on the disk, and waits with its sender. Check the free space in %s.",
            !m_cluster                 ? qUtf8Printable(m_folder.path())
            : m_config.cluster->bucket ? "S3, and run \"sotto-server check\""
                                       : "PostgreSQL");
    }
    std::optional<Error> failure = m_router->node().jobs.failure();
    if (!failure && !isStoring())
        failure = {ErrorCode::Unreachable, u"it confirms no write; is a synchronous standby down?"_s};
    if (failure.has_value() == m_loggedFailure || !m_nextStorageLog.hasExpired())
        return;
    m_loggedFailure = failure.has_value();
    m_nextStorageLog.setRemainingTime(StorageLogInterval);
    if (failure) {
        qCWarning(serverLog, "New messages %s wait with their senders. %s",
                  failure->code == ErrorCode::Unreachable ? "must" : "are refused and",
                  qUtf8Printable(worded(*failure).detail));
    } else {
        qCInfo(serverLog, "messages are being stored again");
    }
}

void Daemon::logBusState() {
    const bool failed = !m_cluster->bus().isConnected();
    if (std::exchange(m_loggedBusFailure, failed) == failed)
        return;
    if (failed)
        qCWarning(serverLog,
                  "NATS is out of reach. Messages cross nodes a second late, and calls and typing do not.");
    else
        qCInfo(serverLog, "NATS is back");
}

void Daemon::obey(const QJsonObject& command, const ControlServer::Reply& reply) {
    const QString verb = command["command"_L1].toString();
    if (verb == "status"_L1) {
        reply(status());
    } else if (verb == "follow_ca"_L1) {
        followAuthority([reply] { reply({}); });
        settle();
    } else if (verb == "online"_L1) {
        QJsonArray names;
        for (const Client& client : m_router->node().registry.clients()) {
            if (client.online)
                names.append(client.name.toString());
        }
        reply({{u"names"_s, names}});
    } else if (const auto name = UserName::from(command["name"_L1].toString()); verb == "remove"_L1 && name) {
        m_router->remove(*name, [this, reply, text = name->toString()](const Result<>& removed) {
            reply(removed ? QJsonObject()
                          : QJsonObject{{u"error"_s,
                                         removalRefusal(removed.error(), text, m_folder.isNode()).detail}});
        });
        settle();
    } else {
        reply(
            {{u"error"_s, u"The running server does not know this command. Restart it after an upgrade."_s}});
    }
}

QJsonObject Daemon::status() {
    QJsonObject fields{{u"listen"_s, m_config.listen.toString()},
                       {u"uptime_seconds"_s, m_uptime.elapsed() / 1000},
                       {u"online"_s, m_router->onlineCount()},
                       {u"connections"_s, static_cast<qint64>(m_gateway->connectionCount())},
                       {u"max_connections"_s, static_cast<qint64>(m_gateway->maxConnections())},
                       {u"calls"_s, static_cast<qint64>(m_switchboard.callCount())},
                       {u"storing"_s, isStoring()}};
    if (m_cluster)
        fields["nats_connected"_L1] = m_cluster->bus().isConnected();
    if (m_config.metrics)
        fields["metrics"_L1] = m_config.metrics->toString();
    return fields;
}

} // namespace sotto::server
