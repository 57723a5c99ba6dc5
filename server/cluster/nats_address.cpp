#include "server/cluster/nats_address.h"

#include "common/protocol/server_address.h"

#include <QUrl>
#include <QUrlQuery>

namespace sotto::server {
namespace {

constexpr int DefaultNatsPort = 4222;

std::optional<NatsAddress> parseOne(const QString& text) {
    const QUrl url(text, QUrl::StrictMode);
    NatsAddress address{url.host(), url.port(DefaultNatsPort), url.userName(), url.password(),
                        url.scheme() == "tls"_L1};
    QUrlQuery query(url);
    for (const auto& [name, path] : {std::pair(u"ca"_s, &address.authority),
                                     {u"cert"_s, &address.certificate},
                                     {u"key"_s, &address.key}}) {
        *path = query.queryItemValue(name, QUrl::FullyDecoded);
        query.removeAllQueryItems(name);
    }
    const bool plain = url.scheme() == "nats"_L1 && !url.hasQuery();
    if (!url.isValid() || !(plain || address.requiresTls) || address.host.isEmpty() ||
        url.path().size() > 1 || url.hasFragment() || !query.isEmpty() ||
        address.certificate.isEmpty() != address.key.isEmpty())
        return std::nullopt;
    return address;
}

} // namespace

std::optional<std::vector<NatsAddress>> NatsAddress::parse(const QString& urls) {
    std::vector<NatsAddress> addresses;
    for (const QString& url : urls.split(u',')) {
        const auto address = parseOne(url.trimmed());
        if (!address)
            return std::nullopt;
        addresses.push_back(*address);
    }
    return addresses;
}

QString NatsAddress::toString() const {
    return protocol::ServerAddress{host, static_cast<quint16>(port)}.toString();
}

} // namespace sotto::server
