#pragma once

#include "common/base/bytes.h"
#include "common/base/result.h"
#include "server/storage/s3/bucket_address.h"

namespace sotto::server {

/// The objects in one folder of an S3 store, through libcurl. Calls block, and are safe from several threads.
/// They fail with UnknownFile if there is no such object, with Unreachable in an outage, and otherwise with
/// Storage.
class Bucket {
public:
    explicit Bucket(BucketAddress address);

    const QString& url() const { return m_address.url; }
    Bucket subfolder(const QString& name) const;

    Result<> put(const QString& name, ByteView content) const;
    /// Fails unless the object has all of those bytes.
    Result<QByteArray> get(const QString& name, qint64 offset, qint64 length) const;
    /// Succeeds if there is no such object.
    Result<> erase(const QString& name) const;

    /// An object that shows later that a URL leads to this folder.
    Result<> putMark() const;
    Result<> findMark() const;

private:
    struct Call;

    Result<QByteArray> perform(const Call& call) const;

    BucketAddress m_address;
};

} // namespace sotto::server
