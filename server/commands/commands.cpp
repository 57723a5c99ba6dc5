#include "server/commands/commands.h"

#include "server/daemon/daemon.h"
#include "server/setup/cluster_files.h"
#include "server/setup/repair.h"
#include "server/setup/wording.h"
#include "server/storage/postgres/postgres_store.h"

#include <QCoreApplication>
#include <QJsonDocument>

namespace sotto::server {
namespace {

using Transact = Result<> (Store::*)(const std::function<void()>&);

Result<> transactOnCluster(const DataFolder& folder, const ClusterAddress& cluster, Transact transact,
                           const std::function<void(Store&)>& body) {
    const auto opened = folder.openCluster(cluster);
    const auto result = opened ? (**opened.*transact)([&] { body(**opened); }) : opened.error();
    return result ? result : cluster.databaseRefusal(result.error());
}

Result<> transactOn(const DataFolder& folder, Transact transact, const std::function<void(Store&)>& body) {
    const auto cluster = folder.cluster();
    if (!cluster || *cluster)
        return cluster ? transactOnCluster(folder, **cluster, transact, body) : cluster.error();
    const auto opened = folder.openStore();
    if (!opened)
        return opened.error();
    Store& store = **opened;
    const auto result = (store.*transact)([&] { body(store); });
    return result ? result : folder.worded(result.error());
}

/// Fails with Damaged, unworded, to ask for a repair. A second run keeps the port that the first has chosen.
Result<> serveOnce(Invocation& call, Config& config) {
    Daemon daemon(call.crypto, call.folder, config);
    const auto endpoint = daemon.start();
    if (!endpoint)
        return endpoint.error();
    config.listen = *endpoint;
    printLine(u"listening on "_s + endpoint->toString());
    QCoreApplication::exec();
    return daemon.outcome();
}

} // namespace

Result<Config> Invocation::config() const {
    auto config = Config::load(folder.configPath());
    if (!config)
        return config;
    ClusterSources sources{{qEnvironmentVariable("SOTTO_DATABASE")},
                           {qEnvironmentVariable("SOTTO_NATS")},
                           {qEnvironmentVariable("SOTTO_S3")}};
    sources.complete(config->clusterSources);
    config->clusterSources = sources;
    for (const QString& option : {u"listen"_s, u"host"_s, u"metrics"_s, u"database-file"_s, u"database"_s,
                                  u"nats-file"_s, u"nats"_s, u"s3-file"_s, u"s3"_s}) {
        const QString key = QString(option).replace(u'-', u'_');
        if (const auto set = options.isSet(option) ? config->set(key, options.value(option)) : Result<>();
            !set)
            return misuse(u"--"_s + option + set.error().detail.sliced(key.size()));
    }
    const auto remembered = ClusterSources::load(folder.clusterPath());
    if (!remembered)
        return remembered.error();
    config->clusterSources.complete(*remembered);
    auto cluster = ClusterAddress::resolve(config->clusterSources);
    if (!cluster)
        return cluster.error();
    config->cluster = *std::move(cluster);
    return config;
}

Result<std::unique_ptr<FileStore>> Invocation::openFiles() const {
    const auto cluster = folder.cluster();
    if (!cluster)
        return cluster.error();
    return *cluster ? openClusterFiles(**cluster, crypto) : folder.openFiles();
}

Result<> Invocation::lockStoppedServer() {
    if (const auto store = folder.openStore(); !store)
        return store.error();
    const auto locked = folder.tryLock();
    if (!locked)
        return locked.error();
    return *locked ? Result<>()
                   : refusal(u"The server in %1 is running. Stop it first."_s.arg(folder.path()));
}

Result<> Invocation::read(const std::function<void(Store&)>& body) const {
    return transactOn(folder, &Store::read, body);
}

Result<> Invocation::write(const std::function<void(Store&)>& body) const {
    return transactOn(folder, &Store::write, body);
}

void printJson(const QJsonObject& object) {
    printLine(QString::fromUtf8(QJsonDocument(object).toJson(QJsonDocument::Compact)));
}

Result<> runServer(Invocation& call) {
    auto config = call.config();
    if (!config)
        return config.error();
    for (;;) {
        if (auto served = serveOnce(call, *config); !served.is(ErrorCode::Damaged))
            return served;
        const auto repaired = repairDatabase(call.folder);
        if (!repaired)
            return repaired.error();
        const std::optional<QString>& report = *repaired;
        if (!report)
            return beyondRepair(call.folder);
        qCWarning(serverLog, "%s", qUtf8Printable(*report));
    }
}

} // namespace sotto::server
