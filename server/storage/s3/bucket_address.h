#pragma once

#include "common/base/literals.h"

#include <optional>

namespace sotto::server {

/// How to reach a folder of an S3 bucket.
struct BucketAddress {
    /// Without the key and without a slash at its end, and so fit for a log.
    QString url;
    QString keyId;
    QString secret;
    QString region = u"us-east-1"_s;
    /// The file of the CA to trust, if not the system's.
    QString authority;

    /// Reads https://KEY:SECRET@HOST:PORT/BUCKET/FOLDER?region=NAME&ca=FILE, or http://.
    static std::optional<BucketAddress> parse(const QString& text);
};

} // namespace sotto::server
