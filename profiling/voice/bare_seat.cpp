#include "profiling/voice/bare_seat.h"

#include "profiling/harness/suite.h"

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>

namespace sotto::bench {
namespace {

using protocol::DatagramKind;

sockaddr_in loopbackAddress(quint16 port, std::uint8_t host) {
    return {AF_INET, qToBigEndian(port), {qToBigEndian(std::uint32_t{INADDR_LOOPBACK} - 1 + host)}};
}

quint16 portOf(int descriptor, int (*lookUp)(int, sockaddr*, socklen_t*)) {
    sockaddr_in address{};
    socklen_t size = sizeof address;
    ensure(lookUp(descriptor, reinterpret_cast<sockaddr*>(&address), &size) == 0, "A socket has no address.");
    return qFromBigEndian(address.sin_port);
}

} // namespace

LoopbackUdp::LoopbackUdp(quint16 peer, std::uint8_t host)
    : m_socket(::socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)) {
    const sockaddr_in own = loopbackAddress(0, 1);
    const sockaddr_in other = loopbackAddress(peer, host);
    ensure(m_socket && ::bind(descriptor(), reinterpret_cast<const sockaddr*>(&own), sizeof own) == 0 &&
               (peer == 0 ||
                ::connect(descriptor(), reinterpret_cast<const sockaddr*>(&other), sizeof other) == 0),
           "Cannot open a UDP socket on loopback.");
}

quint16 LoopbackUdp::port() const {
    return portOf(descriptor(), ::getsockname);
}

void LoopbackUdp::send(ByteView datagram) const {
    ensure(::send(descriptor(), datagram.data(), datagram.size(), 0) == datagram.size(),
           "Cannot send a datagram.");
}

std::optional<QByteArray> LoopbackUdp::receive(std::chrono::milliseconds wait) const {
    pollfd waiting{descriptor(), POLLIN, 0};
    if (wait > 0ms)
        ::poll(&waiting, 1, static_cast<int>(wait.count()));
    QByteArray datagram(protocol::Hop::MaxDatagramSize, Qt::Uninitialized);
    const ssize_t size = ::recv(descriptor(), datagram.data(), datagram.size(), MSG_DONTWAIT);
    return size < 0 ? std::nullopt : std::optional(datagram.first(size));
}

quint16 serverPortOf(const RawClient& client) {
    return portOf(client.tls.descriptor(), ::getpeername);
}

protocol::SeatGrant takeSeat(RawClient& client, const protocol::CallId& call) {
    return valueOf(
        protocol::SeatGrant::fromJson(client.require(protocol::op::CallJoin, protocol::callFields(call))));
}

BareSeat::BareSeat(const crypto::Provider& crypto, RawClient connection, const protocol::CallId& call)
    : client(std::move(connection)), source(protocol::voiceSource(crypto, call, client.address)),
      hop(crypto, takeSeat(client, call), protocol::Hop::End::Client), udp(serverPortOf(client)) {}

QByteArray BareSeat::expect(DatagramKind kind) {
    const auto bytes = udp.receive(Patience);
    const auto datagram = bytes ? hop.open(*bytes) : std::nullopt;
    ensure(datagram && datagram->kind == kind, "The server did not send the datagram that was due.");
    return datagram->body.toByteArray();
}

void BareSeat::confirmAddress() {
    send(DatagramKind::Probe, protocol::AddressCookie());
    send(DatagramKind::Probe, expect(DatagramKind::Challenge));
    expect(DatagramKind::Confirmed);
    // Its key id is nobody's, so it goes no further. The probe after it shows that it has been read.
    send(DatagramKind::Frame, protocol::AddressCookie());
    send(DatagramKind::Probe, protocol::AddressCookie());
    expect(DatagramKind::Confirmed);
}

} // namespace sotto::bench
