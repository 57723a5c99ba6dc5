#pragma once

#include "server/storage/postgres/postgres_store.h"
#include "server/storage/s3/bucket.h"

#include <QDeadlineTimer>
#include <QThreadPool>

#include <future>
#include <list>

namespace sotto::server {

/// Reads chunks from the parts in a bucket, and fetches ahead of whoever reads on.
class BucketReader {
public:
    BucketReader(PostgresStore& store, const Bucket& bucket, QThreadPool& threads)
        : m_store(store), m_bucket(bucket), m_threads(threads) {}

    Result<> read(const FileClaim& file, qint64 index, MutableBytes sealed);
    void forget(const protocol::FileId& file);
    void dropStaleFetches();

private:
    /// Chunks that are here, or on their way.
    struct Fetch {
        protocol::FileId file;
        Part chunks;
        std::shared_future<Result<QByteArray>> bytes;
        QDeadlineTimer stale;
        /// The part that follows, until it has been asked for.
        std::optional<Part> following;
    };

    Result<Fetch*> fetchOf(const FileClaim& file, qint64 index);
    Fetch& startFetch(const FileClaim& file, const Part& part, qint64 first, qint64 end);
    bool hasRoomForFetch() const;

    PostgresStore& m_store;
    const Bucket& m_bucket;
    QThreadPool& m_threads;
    std::list<Fetch> m_fetches;
};

} // namespace sotto::server
