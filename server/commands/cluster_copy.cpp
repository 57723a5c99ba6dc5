#include "server/commands/cluster_copy.h"

#include "server/setup/wording.h"
#include "server/storage/postgres/postgres_store.h"
#include "server/storage/sqlite/folder_chunk_store.h"

namespace sotto::server {
namespace {

/// Runs `body` inside a read() of the one and a write() of the other.
Result<> betweenStores(Store& source, Store& target, const std::function<void()>& body) {
    Result<> written;
    const auto read = source.read([&] { written = target.write(body); });
    return written ? read : written;
}

[[noreturn]] void abandonCopy(QString line) {
    throw sql::Failure(refusal(std::move(line)));
}

} // namespace

Result<> copyIntoCluster(const DataFolder& source, const Config& config) {
    const auto from = source.openStore();
    if (!from)
        return from.error();
    const ClusterAddress& cluster = *config.cluster;
    const auto opened = PostgresStore::open(cluster.database);
    if (!opened)
        return cluster.databaseRefusal(opened.error());
    PostgresStore& to = **opened;
    const auto copied = betweenStores(**from, to, [&] {
        to.lockRegistry();
        if (!to.settings().isBlank()) {
            abandonCopy(u"A server has run in the database %1 already. Give an empty one."_s.arg(
                cluster.database.toString()));
        }
        to.copyFrom(**from);
        Config(config).shareWith(to);
        if (FolderChunkStore files(source.filesPath()); !copyChunks(files, to, *to.chunkStore()))
            abandonCopy(
                u"Cannot read a file in %1. Check the disk and its permissions."_s.arg(source.filesPath()));
    });
    if (copied.is(ErrorCode::Damaged))
        return source.worded(copied.error());
    return copied ? copied : cluster.databaseRefusal(copied.error());
}

Result<> copyFromCluster(const DataFolder& node, const ClusterAddress& cluster, const DataFolder& target) {
    const auto from = node.openCluster(cluster);
    if (!from)
        return from.error();
    const auto opened = SqliteStore::open(target.databasePath());
    if (!opened)
        return storageRefusal(opened.error(), target.databasePath());
    Store& to = **opened;
    const auto copied = betweenStores(**from, to, [&] {
        to.copyFrom(**from);
        if (FolderChunkStore files(target.filesPath()); !copyChunks(*(*from)->chunkStore(), to, files))
            abandonCopy(u"Cannot write a file in %1. Check its free space."_s.arg(target.path()));
    });
    if (copied.is(ErrorCode::DiskFull))
        return storageRefusal(copied.error(), target.databasePath());
    return copied ? copied : cluster.databaseRefusal(copied.error());
}

} // namespace sotto::server
