#include "profiling/tls/delay_proxy.h"

#include "profiling/harness/suite.h"
#include "profiling/relay/tls_client.h"

#include <QtEndian>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <deque>

namespace sotto::bench {
namespace {

using ProxyClock = std::chrono::steady_clock;

/// Its waits end, so that one end's failure cannot hang the other's thread.
server::Descriptor promptSocket() {
    server::Descriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const int on = 1;
    const timeval patience{Patience.count(), 0};
    ensure(socket && ::setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0 &&
               ::setsockopt(socket.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) == 0,
           "Cannot open a socket.");
    return socket;
}

sockaddr_in loopbackPort(quint16 port) {
    return {AF_INET, qToBigEndian(port), {qToBigEndian(INADDR_LOOPBACK)}};
}

struct Parcel {
    ProxyClock::time_point due;
    int to = -1;
    /// Empty for the end of the connection.
    QByteArray bytes;
};

} // namespace

LoopbackListener::LoopbackListener() : m_socket(promptSocket()) {
    sockaddr_in address = loopbackPort(0);
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    ensure(::bind(m_socket.get(), generic, size) == 0 && ::listen(m_socket.get(), 1) == 0 &&
               ::getsockname(m_socket.get(), generic, &size) == 0,
           "Cannot listen on loopback.");
    m_port = qFromBigEndian(address.sin_port);
}

server::Descriptor LoopbackListener::accept() const {
    server::Descriptor socket(::accept4(m_socket.get(), nullptr, nullptr, SOCK_CLOEXEC));
    ensure(static_cast<bool>(socket), "No connection came on loopback.");
    return socket;
}

server::Descriptor dialLoopback(quint16 port) {
    server::Descriptor socket = promptSocket();
    const sockaddr_in address = loopbackPort(port);
    ensure(::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0,
           "Cannot connect on loopback.");
    return socket;
}

void relayWithDelay(const server::Descriptor& client, const server::Descriptor& server,
                    std::chrono::microseconds roundTrip) {
    std::deque<Parcel> parcels{{ProxyClock::now() + roundTrip, client.get(), "+"_ba}};
    std::array<pollfd, 2> ends{pollfd{client.get(), POLLIN, 0}, pollfd{server.get(), POLLIN, 0}};
    while (true) {
        for (; !parcels.empty() && parcels.front().due <= ProxyClock::now(); parcels.pop_front()) {
            const Parcel& parcel = parcels.front();
            if (parcel.bytes.isEmpty() ||
                ::send(parcel.to, parcel.bytes.data(), parcel.bytes.size(), MSG_NOSIGNAL) < 0)
                return;
        }
        const std::chrono::nanoseconds wait =
            parcels.empty() ? 1s
                            : std::max<std::chrono::nanoseconds>(parcels.front().due - ProxyClock::now(), 0s);
        const timespec timeout{wait / 1s, (wait % 1s).count()};
        ::ppoll(ends.data(), ends.size(), &timeout, nullptr);
        for (pollfd& end : ends) {
            if (end.revents == 0)
                continue;
            std::array<char, 16384> bytes{};
            const ssize_t size = std::max<ssize_t>(::recv(end.fd, bytes.data(), bytes.size(), 0), 0);
            parcels.push_back({ProxyClock::now() + roundTrip / 2,
                               end.fd == client.get() ? server.get() : client.get(),
                               QByteArray(bytes.data(), size)});
            if (size == 0)
                end.fd = -1;
        }
    }
}

} // namespace sotto::bench
