#include "server/voice/seat.h"

namespace sotto::server {
namespace {

constexpr auto PacketCredit = 2s;
/// A seat whose connection is this far behind gets no more sound: it would be too late to play, and would
/// hold up its chat. Video gives way first.
constexpr qsizetype MaxSoundBacklog = qsizetype{32} * 1024;
constexpr qsizetype MaxVideoBacklog = qsizetype{24} * 1024;

} // namespace

bool PacketAllowance::mayAffordOne(protocol::MediaTime now) {
    if (m_paidUntil > now + PacketCredit)
        return false;
    m_paidUntil = std::max(m_paidUntil, now) + m_price;
    return true;
}

bool Seat::send(UdpPort& port, protocol::DatagramKind kind, ByteView body) {
    Link* link = session->link();
    if (link == nullptr)
        return false;
    if (usesUdp && confirmed) {
        port.queue(*confirmed, hop.seal(kind, body));
        return true;
    }
    const bool isVideo = kind == protocol::DatagramKind::Video;
    if (link->unsentBytes() >= (isVideo ? MaxVideoBacklog : MaxSoundBacklog))
        return false;
    link->send(protocol::encodeFrame(protocol::frameTypeOf(kind), body));
    return true;
}

} // namespace sotto::server
