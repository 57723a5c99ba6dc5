#pragma once

#include "common/base/result.h"
#include "common/protocol/limits.h"

namespace sotto::protocol {

/// The DNS name in every server's certificate. The pinned CA identifies a server, so it is free to move.
inline constexpr QLatin1StringView ServerPeerName("server.sotto.invalid");

struct ServerAddress {
    QString host;
    quint16 port = DefaultPort;

    /// Reads HOST or HOST:PORT, with an IPv6 address in brackets. Fails with BadAddress.
    static Result<ServerAddress> parse(const QString& text, quint16 defaultPort = DefaultPort);
    QString toString() const;

    bool operator==(const ServerAddress&) const = default;
};

} // namespace sotto::protocol
