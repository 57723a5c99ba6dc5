#pragma once

#include "common/protocol/server_address.h"
#include "server/net/descriptor.h"

#include <QHostAddress>

namespace sotto::server {

/// An address of this machine and a port; 0 asks for any free one.
struct Endpoint {
    QHostAddress address;
    quint16 port = 0;

    /// Reads ADDR:PORT, ADDR or :PORT, with an IPv6 address in brackets.
    static std::optional<Endpoint> parse(const QString& text, quint16 defaultPort);
    /// Every address: of IPv6 and IPv4, or of IPv4 on a machine without IPv6.
    static Endpoint everywhere(quint16 port);

    bool isV6() const { return address.protocol() == QAbstractSocket::IPv6Protocol; }
    bool isWildcard() const { return address == QHostAddress::AnyIPv4 || address == QHostAddress::AnyIPv6; }
    QString toString() const { return protocol::ServerAddress{address.toString(), port}.toString(); }
};

void setOption(const Descriptor& socket, int level, int option, int value);
/// Gives the port that was bound. A socket of IPv6 takes IPv4 too.
std::optional<quint16> bindTo(const Descriptor& socket, const Endpoint& endpoint);

/// A TCP socket that has its address, and does not block.
struct ListeningSocket {
    Descriptor descriptor;
    /// With the port that it got.
    Endpoint endpoint;

    // These leave the reason for a failure in errno.
    static std::optional<ListeningSocket> bind(const Endpoint& endpoint);
    /// Until then, connections are refused.
    [[nodiscard]] bool listen() const;
};

} // namespace sotto::server
