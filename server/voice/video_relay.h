#pragma once

#include "server/voice/seat.h"
#include "server/voice/trunk.h"

namespace sotto::server {

/// Passes one call's video on to those who look at it, and tells each sender what is looked at. It has no
/// timer: the seats' sound, which never stops, is its clock.
class VideoRelay {
public:
    /// `port` and `seats` outlive the relay, and so does `trunk` unless it is null.
    VideoRelay(const protocol::CallId& call, const Seats& seats, UdpPort& port, Trunk* trunk)
        : m_call(call), m_seats(seats), m_port(port), m_trunk(trunk) {}

    void receive(Seat& sender, ByteView message, protocol::MediaTime now);
    /// A piece that the sender's node has checked, or what another node wants of `source`.
    void receiveFromTrunk(protocol::VoiceSource source, ByteView message, protocol::MediaTime now);
    /// Sends what has become due. Call it for all that comes from a seat.
    void tend(Seat& seat, protocol::MediaTime now);

private:
    void spread(const protocol::VideoPiece& piece, protocol::MediaTime now);
    void pump(Seat& seat, protocol::MediaTime now);
    void tellDemands(protocol::MediaTime now);
    void tell(Seat& sender, protocol::VideoDemand demand, protocol::MediaTime now);

    protocol::CallId m_call;
    const Seats& m_seats;
    UdpPort& m_port;
    Trunk* m_trunk;
    protocol::MediaTime m_nextDemands{};
};

} // namespace sotto::server
