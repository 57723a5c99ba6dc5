#include "server/daemon/addresses.h"

#include "server/setup/data_folder.h"
#include "server/setup/wording.h"

#include <QHostInfo>
#include <QNetworkInterface>

namespace sotto::server {
namespace {

/// Others can seldom look up a name without a domain, so an address of this machine is the better guess then.
QString guessHost() {
    QString name = QHostInfo::localHostName();
    if (name.contains(u'.') && !name.startsWith("localhost"_L1))
        return name;
    for (const auto family : {QAbstractSocket::IPv4Protocol, QAbstractSocket::IPv6Protocol}) {
        for (const QHostAddress& address : QNetworkInterface::allAddresses()) {
            if (address.protocol() == family && address.isGlobal())
                return address.toString();
        }
    }
    return u"localhost"_s;
}

} // namespace

Error portRefusal(const Endpoint& endpoint, QLatin1StringView option, int reason) {
    if (reason == EADDRINUSE) {
        return refusal(
            u"The port of %1 is already in use. Stop the program that has it, or choose another with %2."_s
                .arg(endpoint.toString(), option));
    }
    return refusal(u"Cannot listen on %1: %2. Choose another address or port with %3."_s.arg(
        endpoint.toString(), qt_error_string(reason), option));
}

Result<ListeningSocket> claimPort(const Endpoint& endpoint, QLatin1StringView option) {
    std::optional<ListeningSocket> socket;
    int reason = 0;
    retryBriefly([&] {
        socket = ListeningSocket::bind(endpoint);
        reason = errno;
        return socket || reason != EADDRINUSE;
    });
    if (!socket)
        return portRefusal(endpoint, option, reason);
    return *std::move(socket);
}

protocol::ServerAddress publicAddressFor(const Config& config) {
    if (config.host)
        return {config.host->host, config.host->port != 0 ? config.host->port : config.listen.port};
    return {config.listen.isWildcard() ? guessHost() : config.listen.address.toString(), config.listen.port};
}

} // namespace sotto::server
