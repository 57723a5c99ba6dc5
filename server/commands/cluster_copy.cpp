#include "server/commands/cluster_copy.h"

#include "server/setup/cluster_files.h"
#include "server/setup/wording.h"
#include "server/storage/postgres/bucket_chunk_store.h"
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

template <typename T>
T orAbandon(Result<T> result) {
    if (!result)
        throw sql::Failure(result.error());
    return *std::move(result);
}

QString cannotStoreInBucket() {
    return u"S3 did not take a file. Check its free space and what the key may do, and run this again."_s;
}

/// False if none was left.
Result<bool> moveOneFile(PostgresStore& store, ChunkStore& bucket) {
    std::optional<FileRecord> record;
    const auto found = store.read([&] {
        if (const auto id = store.parts().fileToMove())
            record = store.files().find(*id);
    });
    if (!found || !record)
        return found ? Result<bool>(false) : found.error();
    const auto chunks = copyFileChunks(*record, *store.chunkStore(), bucket);
    if (!chunks)
        return chunks.is(ErrorCode::ServerStorage) ? refusal(cannotStoreInBucket()) : chunks.error();
    const auto moved = store.write([&] {
        if (!bucket.adopt(record->id, 0, *chunks))
            abandonCopy(u"Something else is moving the files too. Let that finish."_s);
        if (*chunks < record->chunks)
            store.files().forgetChunksFrom(record->id, *chunks);
        store.parts().forgetMoved(record->id);
    });
    return moved ? Result<bool>(true) : moved.error();
}

} // namespace

Result<> copyIntoCluster(const DataFolder& source, const Config& config, const crypto::Provider& crypto) {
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
        orAbandon(claimBucket(to, cluster, crypto));
        if (const auto bucket = orAbandon(bucketOf(to, cluster)))
            printLine(u"The files go to %1. If this fails, delete that folder."_s.arg(bucket->url()));
        to.allowPauses();
        FolderChunkStore files(source.filesPath());
        const auto outcome = copyChunks(files, to, *orAbandon(chunkStoreOf(to, cluster, crypto)));
        if (outcome.is(ErrorCode::Storage))
            abandonCopy(
                u"Cannot read a file in %1. Check the disk and its permissions."_s.arg(source.filesPath()));
        if (!outcome)
            abandonCopy(cannotStoreInBucket());
    });
    if (copied.is(ErrorCode::Damaged))
        return source.worded(copied.error());
    return copied ? copied : cluster.databaseRefusal(copied.error());
}

Result<> copyFromCluster(const DataFolder& node, const ClusterAddress& cluster, const DataFolder& target,
                         const crypto::Provider& crypto) {
    const auto from = node.openCluster(cluster);
    if (!from)
        return from.error();
    const auto opened = SqliteStore::open(target.databasePath());
    if (!opened)
        return storageRefusal(opened.error(), target.databasePath());
    Store& to = **opened;
    const auto copied = betweenStores(**from, to, [&] {
        to.copyFrom(**from);
        FolderChunkStore files(target.filesPath());
        const auto outcome = copyChunks(*orAbandon(chunkStoreOf(**from, cluster, crypto)), to, files);
        if (outcome.is(ErrorCode::Storage))
            abandonCopy(
                u"Cannot read a file (%1). Run \"sotto-server check\"."_s.arg(outcome.error().detail));
        if (!outcome)
            abandonCopy(u"Cannot write a file in %1. Check its free space."_s.arg(target.path()));
        if (*outcome > 0)
            printError(
                u"Files that were deleted meanwhile or that S3 has lost, and are not in the backup: %1."_s
                    .arg(*outcome));
    });
    if (copied.is(ErrorCode::DiskFull))
        return storageRefusal(copied.error(), target.databasePath());
    return copied ? copied : cluster.databaseRefusal(copied.error());
}

Result<qint64> moveFilesToBucket(const DataFolder& node, const ClusterAddress& cluster,
                                 const crypto::Provider& crypto) {
    const auto opened = node.openCluster(cluster);
    if (!opened)
        return opened.error();
    PostgresStore& store = **opened;
    std::optional<Bucket> bucket;
    const auto claimed = store.write([&] {
        orAbandon(claimBucket(store, cluster, crypto));
        bucket = orAbandon(bucketOf(store, cluster));
    });
    if (!claimed || !bucket)
        return cluster.databaseRefusal(claimed.error());
    BucketChunkStore chunks(store, *bucket, crypto);
    for (qint64 moved = 0;; ++moved) {
        const auto step = moveOneFile(store, chunks);
        if (step && *step)
            continue;
        const auto finished = step ? store.write([&] { store.parts().finishMove(); }) : step.error();
        return finished ? Result<qint64>(moved) : cluster.databaseRefusal(finished.error());
    }
}

} // namespace sotto::server
