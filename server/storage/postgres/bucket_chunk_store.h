#pragma once

#include "server/storage/postgres/bucket_reader.h"

#include <deque>

namespace sotto::server {

/// Keeps chunks in an S3 bucket, in parts of up to 4 MiB. Other threads send and fetch those, so that a
/// transfer does not wait for each. Its calls join the open transaction of `store`, or else each make their
/// own.
class BucketChunkStore final : public ChunkStore {
public:
    /// `store` outlives this object.
    BucketChunkStore(PostgresStore& store, Bucket bucket, const crypto::Provider& crypto);

    bool create(const FileRecord& file) override;
    qint64 count(const FileClaim& file) override;
    bool overwrites() const override { return false; }
    bool write(const FileClaim& file, const protocol::ChunkFrame& chunk) override;
    bool sync(const protocol::FileId& file) override;
    bool adopt(const protocol::FileId& file, qint64 first, qint64 end) override;
    Result<> read(const FileClaim& file, qint64 index, MutableBytes sealed) override;
    bool erase(const protocol::FileId& file) override;
    std::vector<protocol::FileId> all() override;
    bool tidy() override;

private:
    /// The chunks from `first` on have not been adopted.
    struct Upload {
        FileClaim claim;
        qint64 first = 0;
        qint64 next = 0;
        /// The chunks that come before `next` and are in no part yet.
        QByteArray unsent;
        std::vector<PartId> parts;
        std::vector<std::shared_future<Result<>>> sendings;
        QDeadlineTimer abandoned;
    };

    Result<> isOurs();
    bool send(Upload& upload);
    void drop(const protocol::FileId& file);
    bool eraseObjects(const std::function<std::vector<PartId>()>& choose);

    PostgresStore& m_store;
    const Bucket m_bucket;
    const crypto::Provider& m_crypto;
    bool m_hasSeenMark = false;
    QHash<protocol::FileId, Upload> m_uploads;
    qint64 m_unsentBytes = 0;
    std::deque<std::shared_future<Result<>>> m_sendings;
    BucketReader m_reader{m_store, m_bucket, m_threads};
    /// Last, since its threads use the rest.
    QThreadPool m_threads;
};

} // namespace sotto::server
