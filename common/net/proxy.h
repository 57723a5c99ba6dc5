// The one rule for every connection to a Sotto server. A proxy is given the server's name, never its address.
#pragma once

#include "common/base/result.h"
#include "common/protocol/server_address.h"

#include <QNetworkProxy>

#include <optional>

namespace sotto::net {

// A choice of proxy is one of these words, or a URL.
inline constexpr QLatin1StringView SystemProxy("system");
inline constexpr QLatin1StringView NoProxy("none");

bool isThisMachine(const QString& host);

/// Reads socks5://USER:PASSWORD@HOST:PORT, with socks5h or socks for the same, and http://.
std::optional<QNetworkProxy> parseProxy(const QString& url);

/// Fails with BadProxy if the choice or the system's proxy cannot be used, and with NeedsProxy for an onion
/// address without one, which must not reach a resolver. It may block while the desktop is asked.
Result<QNetworkProxy> proxyFor(const protocol::ServerAddress& server, const QString& choice);

/// Host and port, and so nothing secret.
QString addressOf(const QNetworkProxy& proxy);

} // namespace sotto::net
