#pragma once

// Where a cluster keeps the chunks of files: in PostgreSQL, or in a folder of its own in an S3 bucket. The
// database knows which, so no node can take another view. Refusals are worded; other failures are
// PostgreSQL's.

#include "server/setup/cluster_address.h"
#include "server/storage/postgres/postgres_store.h"
#include "server/storage/s3/bucket.h"

namespace sotto::server {

/// Gives a cluster that has none its folder in the bucket. Inside a write().
Result<> claimBucket(PostgresStore& store, const ClusterAddress& cluster, const crypto::Provider& crypto);
/// The cluster's folder, unless S3 says that the URL is wrong. Nothing for a cluster without S3.
Result<std::optional<Bucket>> bucketOf(PostgresStore& store, const ClusterAddress& cluster);
/// As bucketOf(), and refuses while files wait to be moved. It must not outlive `store`.
Result<std::unique_ptr<ChunkStore>> chunkStoreOf(PostgresStore& store, const ClusterAddress& cluster,
                                                 const crypto::Provider& crypto);
/// On a connection of its own.
Result<std::unique_ptr<FileStore>> openClusterFiles(const ClusterAddress& cluster,
                                                    const crypto::Provider& crypto);

Error bucketRefusal(const Bucket& bucket, const Error& error);

} // namespace sotto::server
