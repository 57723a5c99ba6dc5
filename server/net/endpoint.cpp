#include "server/net/endpoint.h"

#include <QUrl>
#include <QtEndian>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

namespace sotto::server {
namespace {

template <typename Address>
std::optional<quint16> bindAddress(const Descriptor& socket, Address address, in_port_t Address::* port) {
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    if (::bind(socket.get(), generic, size) != 0 || ::getsockname(socket.get(), generic, &size) != 0)
        return std::nullopt;
    return qFromBigEndian(address.*port);
}

} // namespace

std::optional<Endpoint> Endpoint::parse(const QString& text, quint16 defaultPort) {
    QUrl url;
    const bool anyHost = text.startsWith(u':');
    url.setAuthority(anyHost ? u"0.0.0.0"_s + text : text, QUrl::StrictMode);
    const QHostAddress address =
        url.host() == "localhost"_L1 ? QHostAddress(QHostAddress::LocalHost) : QHostAddress(url.host());
    // QUrl would read a bare port number as an IPv4 address.
    if (!url.isValid() || address.isNull() || text.toInt() != 0 || text.contains(u'@'))
        return std::nullopt;
    const auto port = static_cast<quint16>(url.port(defaultPort));
    return anyHost ? everywhere(port) : Endpoint{address, port};
}

Endpoint Endpoint::everywhere(quint16 port) {
    const Descriptor probe(::socket(AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0));
    return {QHostAddress(probe ? QHostAddress::AnyIPv6 : QHostAddress::AnyIPv4), port};
}

void setOption(const Descriptor& socket, int level, int option, int value) {
    ::setsockopt(socket.get(), level, option, &value, sizeof value);
}

std::optional<quint16> bindTo(const Descriptor& socket, const Endpoint& endpoint) {
    if (!endpoint.isV6()) {
        const sockaddr_in address{
            AF_INET, qToBigEndian(endpoint.port), {qToBigEndian(endpoint.address.toIPv4Address())}};
        return bindAddress(socket, address, &sockaddr_in::sin_port);
    }
    setOption(socket, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    sockaddr_in6 address{.sin6_family = AF_INET6, .sin6_port = qToBigEndian(endpoint.port)};
    std::memcpy(&address.sin6_addr, endpoint.address.toIPv6Address().c, sizeof address.sin6_addr);
    return bindAddress(socket, address, &sockaddr_in6::sin6_port);
}

std::optional<ListeningSocket> ListeningSocket::bind(const Endpoint& endpoint) {
    Descriptor socket(
        ::socket(endpoint.isV6() ? AF_INET6 : AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    if (!socket)
        return std::nullopt;
    setOption(socket, SOL_SOCKET, SO_REUSEADDR, 1);
    // Accepted sockets inherit this.
    setOption(socket, IPPROTO_TCP, TCP_NODELAY, 1);

    const auto port = bindTo(socket, endpoint);
    if (!port)
        return std::nullopt;
    return ListeningSocket{std::move(socket), {endpoint.address, *port}};
}

bool ListeningSocket::listen() const {
    return ::listen(descriptor.get(), SOMAXCONN) == 0;
}

} // namespace sotto::server
