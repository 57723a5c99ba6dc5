#pragma once

#include "common/net/video/inlet.h"
#include "server/routing/request.h"
#include "server/voice/udp_port.h"
#include "server/voice/viewer.h"

namespace sotto::server {

/// Lets packets through at one for each `price`, and two seconds' worth at once after a link has stalled.
class PacketAllowance {
public:
    explicit PacketAllowance(protocol::MediaTime price) : m_price(price) {}

    bool mayAffordOne(protocol::MediaTime now);

private:
    protocol::MediaTime m_price;
    protocol::MediaTime m_paidUntil{};
};

/// One device in one call, and the way to it.
struct Seat {
    SessionPtr session;
    protocol::CallId call;
    protocol::VoiceSource source = 0;
    protocol::Ticket ticket = 0;
    protocol::Hop hop;

    std::optional<UdpPath> confirmed;
    /// The last path that was challenged, and what it must send back.
    std::optional<UdpPath> candidate;
    protocol::AddressCookie cookie;
    /// All goes to a seat the way that its own last frame of sound came.
    bool usesUdp = false;
    /// Twice the rate of short frames, which leaves room for probes; and twice that of all grades at once.
    PacketAllowance soundAllowance{5ms};
    PacketAllowance videoAllowance{700us};

    net::VideoInlet inlet;
    Viewer viewer;
    /// What it was last told, and when.
    protocol::VideoDemand demand;
    protocol::MediaTime demandTime{};
    /// Until when other nodes want each grade, and the key frames that they have asked for since.
    protocol::ByKind<std::array<protocol::MediaTime, protocol::VideoGrades>> wantedElsewhere;
    protocol::ByKind<protocol::GradeSet> keysForElsewhere;

    /// A frame of sound or a message about video. False if its connection is too far behind to take it.
    bool send(UdpPort& port, protocol::DatagramKind kind, ByteView body);
};

using Seats = std::vector<Seat*>;

} // namespace sotto::server
