#include "server/setup/cluster_files.h"

#include "server/setup/wording.h"
#include "server/storage/postgres/bucket_chunk_store.h"

namespace sotto::server {

Error bucketRefusal(const Bucket& bucket, const Error& error) {
    return refusal(
        u"Cannot use S3 at %1 (%2). Check its URL, key and region, and that the bucket exists."_s.arg(
            bucket.url(), error.detail));
}

Result<> claimBucket(PostgresStore& store, const ClusterAddress& cluster, const crypto::Provider& crypto) {
    store.lockRegistry();
    if (!cluster.bucket || store.parts().folder())
        return {};
    if (store.nodes().liveCount() > 0)
        return refusal(u"Nodes are running without S3. Stop them all, and try again."_s);
    store.allowPauses();
    const auto id = crypto.randomId<BucketFolderId>();
    const Bucket bucket(*cluster.bucket);
    if (const auto stored = bucket.subfolder(id.toHex()).putMark(); !stored)
        return bucketRefusal(bucket, stored.error());
    store.parts().setFolder(id);
    return {};
}

Result<std::optional<Bucket>> bucketOf(PostgresStore& store, const ClusterAddress& cluster) {
    std::optional<BucketFolderId> id;
    if (const auto read = store.joinOrRead([&] { id = store.parts().folder(); }); !read)
        return read.error();
    if (!id && !cluster.bucket)
        return std::optional<Bucket>();
    if (!cluster.bucket)
        return refusal(u"This cluster keeps its files in S3. Run the node with --s3 too."_s);
    if (!id)
        return refusal(u"This cluster keeps its files in PostgreSQL. To move them, stop all nodes and run "
                       "\"sotto-server migrate --s3 URL\"."_s);
    Bucket folder = Bucket(*cluster.bucket).subfolder(id->toHex());
    const auto sign = folder.findMark();
    if (sign.is(ErrorCode::UnknownFile))
        return refusal(u"There is no folder %1, in which this cluster keeps its files. Check the URL."_s.arg(
            folder.url()));
    // An outage of S3 must not keep a node from carrying messages.
    if (!sign && !sign.is(ErrorCode::Unreachable))
        return bucketRefusal(folder, sign.error());
    return std::optional(std::move(folder));
}

Result<std::unique_ptr<ChunkStore>> chunkStoreOf(PostgresStore& store, const ClusterAddress& cluster,
                                                 const crypto::Provider& crypto) {
    const auto found = bucketOf(store, cluster);
    if (!found)
        return found.error();
    const std::optional<Bucket>& bucket = *found;
    if (!bucket)
        return store.chunkStore();
    bool isMoving = false;
    if (const auto read = store.joinOrRead([&] { isMoving = store.parts().fileToMove().has_value(); }); !read)
        return read.error();
    if (isMoving)
        return refusal(
            u"The files have not all been moved to S3. Run \"sotto-server migrate --s3 URL\" again."_s);
    return std::unique_ptr<ChunkStore>(std::make_unique<BucketChunkStore>(store, *bucket, crypto));
}

Result<std::unique_ptr<FileStore>> openClusterFiles(const ClusterAddress& cluster,
                                                    const crypto::Provider& crypto) {
    auto store = PostgresStore::open(cluster.database);
    auto chunks = store ? chunkStoreOf(**store, cluster, crypto) : store.error();
    if (!chunks)
        return chunks.error();
    return std::make_unique<FileStore>(*std::move(store), *std::move(chunks));
}

} // namespace sotto::server
