#include "common/net/proxy.h"

#include <QHostAddress>
#include <QUrl>

#include <algorithm>

namespace sotto::net {
namespace {

/// As in curl, for both kinds.
constexpr int DefaultProxyPort = 1080;
constexpr std::array ProxyVariables{"https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY", "http_proxy"};

bool isExempt(const QString& host) {
    const QString list = qEnvironmentVariable("no_proxy", qEnvironmentVariable("NO_PROXY"));
    return std::ranges::any_of(list.split(u',', Qt::SkipEmptyParts), [&](const QString& entry) {
        const QString name = entry.trimmed().toLower();
        const QString domain = name.section(u'.', name.startsWith(u'.') || name.startsWith("*."_L1) ? 1 : 0);
        return name == u'*' || host == domain || host.endsWith(u'.' + domain) ||
               (name.contains(u'/') && QHostAddress(host).isInSubnet(QHostAddress::parseSubnet(name)));
    });
}

/// Qt passes over all_proxy, and takes a URL that it does not understand for no proxy at all.
Result<QNetworkProxy> systemProxyFor(const protocol::ServerAddress& server) {
    const auto* variable = std::ranges::find_if_not(ProxyVariables, qEnvironmentVariableIsEmpty);
    if (variable == ProxyVariables.end()) {
        const QNetworkProxyQuery query(QUrl(u"https://"_s + server.toString()));
        return isThisMachine(server.host)
                   ? QNetworkProxy(QNetworkProxy::NoProxy)
                   : QNetworkProxyFactory::systemProxyForQuery(query).value(0, QNetworkProxy::NoProxy);
    }
    if (isExempt(server.host))
        return QNetworkProxy(QNetworkProxy::NoProxy);
    const QString url = qEnvironmentVariable(*variable);
    const auto proxy = parseProxy(url.contains("://"_L1) ? url : QString(u"http://"_s + url));
    if (!proxy)
        return Error{ErrorCode::BadProxy, QString::fromLatin1(*variable)};
    // Another machine would take a loopback address for its own.
    return isThisMachine(server.host) && !isThisMachine(proxy->hostName()) ? QNetworkProxy::NoProxy : *proxy;
}

Result<QNetworkProxy> chosenProxyFor(const protocol::ServerAddress& server, const QString& choice) {
    if (choice == SystemProxy)
        return systemProxyFor(server);
    if (const auto proxy = choice == NoProxy ? QNetworkProxy(QNetworkProxy::NoProxy) : parseProxy(choice))
        return *proxy;
    return Error{ErrorCode::BadProxy, u"Sotto"_s};
}

} // namespace

bool isThisMachine(const QString& host) {
    return host == "localhost"_L1 || QHostAddress(host).isLoopback();
}

std::optional<QNetworkProxy> parseProxy(const QString& url) {
    const QUrl parts(url.trimmed(), QUrl::StrictMode);
    const bool isSocks = QStringList{u"socks5"_s, u"socks5h"_s, u"socks"_s}.contains(parts.scheme());
    if (!parts.isValid() || (!isSocks && parts.scheme() != "http"_L1) || parts.host().isEmpty() ||
        parts.port() == 0 || parts.path().size() > 1 || parts.hasQuery() || parts.hasFragment())
        return std::nullopt;
    return QNetworkProxy(isSocks ? QNetworkProxy::Socks5Proxy : QNetworkProxy::HttpProxy, parts.host(),
                         static_cast<quint16>(parts.port(DefaultProxyPort)), parts.userName(),
                         parts.password());
}

Result<QNetworkProxy> proxyFor(const protocol::ServerAddress& server, const QString& choice) {
    auto proxy = chosenProxyFor(server, choice);
    const bool isOnion = server.host.endsWith(".onion"_L1) || server.host.endsWith(".onion."_L1);
    if (proxy && proxy->type() == QNetworkProxy::NoProxy && isOnion)
        return Error{ErrorCode::NeedsProxy, server.toString()};
    return proxy;
}

QString addressOf(const QNetworkProxy& proxy) {
    return protocol::ServerAddress{proxy.hostName(), proxy.port()}.toString();
}

} // namespace sotto::net
