#pragma once

#include "common/base/result.h"
#include "server/cluster/nats_address.h"
#include "server/storage/postgres/postgres_address.h"
#include "server/storage/s3/bucket_address.h"

namespace sotto::server {

/// A URL that may hold a password, or the file that holds it.
struct UrlSource {
    QString url;
    QString file;

    bool isEmpty() const { return url.isEmpty() && file.isEmpty(); }
};

struct ClusterSources {
    UrlSource database;
    UrlSource nats;
    UrlSource s3;

    bool isEmpty() const { return database.isEmpty() && nats.isEmpty() && s3.isEmpty(); }
    /// Takes from `fallback` whichever is missing here.
    void complete(const ClusterSources& fallback);

    /// Empty if there is no such file.
    static Result<ClusterSources> load(const QString& path);
    Result<> save(const QString& path) const;
};

/// The services of a cluster. No refusal from here repeats a URL.
struct ClusterAddress {
    ClusterSources sources;
    PostgresAddress database;
    std::vector<NatsAddress> nats;
    /// Without one, PostgreSQL holds the files.
    std::optional<BucketAddress> bucket;

    /// Reads the files, and parses. Nothing if all sources are empty.
    static Result<std::optional<ClusterAddress>> resolve(const Result<ClusterSources>& sources);

    Error databaseRefusal(const Error& error) const;
    static Error natsRefusal(const Error& error);
};

} // namespace sotto::server
