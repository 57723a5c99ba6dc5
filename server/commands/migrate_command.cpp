#include "server/cluster/nats_connection.h"
#include "server/commands/cluster_copy.h"
#include "server/commands/commands.h"
#include "server/setup/wording.h"

namespace sotto::server {
namespace {

constexpr auto RetiredFolder = "before-cluster"_L1;

/// Out of the way, so that nobody starts a second server with the same CA by mistake.
Result<> retireOwnData(const DataFolder& folder) {
    if (folder.setAside(folder.dataEntries(), RetiredFolder))
        return {};
    return refusal(u"The data is in the cluster, but could not be moved aside. Move %1 out of %2."_s.arg(
        folder.dataEntries().join(u", "_s), folder.path()));
}

Result<> migrateFiles(const Invocation& call, const ClusterAddress& cluster) {
    const auto moved = moveFilesToBucket(call.folder, cluster, call.crypto);
    auto result = moved ? call.folder.becomeNode(cluster.sources) : moved.error();
    if (result)
        printLine(u"Files moved to S3: %1. Start the other nodes with --s3 too."_s.arg(*moved));
    return result;
}

} // namespace

Result<> migrate(Invocation& call) {
    const auto config = call.config();
    if (!config)
        return config.error();
    if (!config->cluster)
        return misuse(u"migrate needs the cluster's URLs. Give --database and --nats."_s);
    const bool isNode = call.folder.isNode() && !QFile::exists(call.folder.databasePath());
    if (isNode && config->cluster->bucket)
        return migrateFiles(call, *config->cluster);
    if (isNode)
        return refusal(u"%1 is a node of a cluster already. Start it with \"sotto-server run\"."_s.arg(
            call.folder.path()));
    if (auto locked = call.lockStoppedServer(); !locked)
        return locked;
    // Or the server would be left unable to start.
    if (const auto bus = NatsConnection::open(config->cluster->nats); !bus)
        return ClusterAddress::natsRefusal(bus.error());

    Result<> result = copyIntoCluster(call.folder, *config, call.crypto);
    result = result ? call.folder.becomeNode(config->cluster->sources) : result;
    result = result ? retireOwnData(call.folder) : result;
    if (result) {
        printLine(u"%1 is now a node. Its old data is in %2 there; delete that once the cluster works."_s.arg(
            call.folder.path(), RetiredFolder));
    }
    return result;
}

} // namespace sotto::server
