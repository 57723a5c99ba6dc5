#include "server/storage/s3/bucket_address.h"

#include <QRegularExpression>
#include <QUrl>
#include <QUrlQuery>

namespace sotto::server {

std::optional<BucketAddress> BucketAddress::parse(const QString& text) {
    // Secrets often hold a slash, and get pasted as they are. Paths hold nothing that a signature would
    // encode.
    static const QRegularExpression whole(
        uR"(^(https?://)([^:@\s]+):(\S+)@([\w.:\[\]-]+(?:/[\w-][\w.-]*)*)/?(?:\?([^@\s]*))?$)"_s);
    static const QRegularExpression word(uR"(^[\w-]+$)"_s);
    const auto parts = whole.match(text);
    const auto decoded = [&](int part) { return QUrl::fromPercentEncoding(parts.captured(part).toUtf8()); };
    BucketAddress address{parts.captured(1) + parts.captured(4), decoded(2), decoded(3)};
    for (const auto& [name, value] : QUrlQuery(parts.captured(5)).queryItems(QUrl::FullyDecoded)) {
        if (name == "region"_L1 && word.match(value).hasMatch())
            address.region = value;
        else if (name == "ca"_L1)
            address.authority = value;
        else
            return std::nullopt;
    }
    return parts.hasMatch() && QUrl(address.url).isValid() ? std::optional(address) : std::nullopt;
}

} // namespace sotto::server
