#pragma once

#include "client/voice/media/voice_key.h"
#include "common/protocol/voice_hop.h"
#include "profiling/relay/raw_client.h"

namespace sotto::bench {

/// A UDP socket on loopback that talks to one port there. Throws Failure.
class LoopbackUdp {
public:
    /// With no `peer` it only has a port of its own. `host` is the last byte of the peer's address.
    explicit LoopbackUdp(quint16 peer = 0, std::uint8_t host = 1);

    int descriptor() const { return m_socket.get(); }
    quint16 port() const;
    void send(ByteView datagram) const;
    /// Nothing if none comes within `wait`.
    std::optional<QByteArray> receive(std::chrono::milliseconds wait = {}) const;

private:
    server::Descriptor m_socket;
};

/// The port that a connection goes to.
quint16 serverPortOf(const RawClient& client);
/// Throws Failure if the server refuses.
protocol::SeatGrant takeSeat(RawClient& client, const protocol::CallId& call);

/// A seat that speaks the hop protocol and nothing more, for the voice benchmark and the server's tests.
class BareSeat {
public:
    /// `connection` has logged in.
    BareSeat(const crypto::Provider& crypto, RawClient connection, const protocol::CallId& call);

    void send(protocol::DatagramKind kind, ByteView body) { udp.send(hop.seal(kind, body)); }
    /// Waits for the next datagram, which must be authentic and of this kind, and gives its body.
    QByteArray expect(protocol::DatagramKind kind);
    /// Has the server confirm the address of `udp`, and send this seat's frames there.
    void confirmAddress();

    RawClient client;
    protocol::VoiceSource source;
    protocol::Hop hop;
    LoopbackUdp udp;
};

} // namespace sotto::bench
