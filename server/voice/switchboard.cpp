#include "server/voice/switchboard.h"

namespace sotto::server {
namespace {

using protocol::DatagramKind;

/// Twice the rate of frames, which leaves room for probes.
constexpr auto PacketPrice = 10ms;
/// A link that stalled may deliver this much at once: four seconds of frames.
constexpr auto PacketCredit = 2s;
/// A seat whose connection is this far behind gets no more frames: they would be too late to play, and would
/// hold up its chat.
constexpr qsizetype MaxTunnelBacklog = qsizetype{32} * 1024;

} // namespace

bool Switchboard::Seat::mayAffordPacket() {
    const auto now = std::chrono::steady_clock::now();
    if (paidUntil > now + PacketCredit)
        return false;
    paidUntil = std::max(paidUntil, now) + PacketPrice;
    return true;
}

void Switchboard::join(const Request& request, const QJsonObject& fields) {
    const auto call = protocol::callIn(fields);
    const auto grant = call ? seat(request.session, *call) : ErrorCode::Malformed;
    if (!grant) {
        request.fail(grant.error().code);
        return;
    }
    request.reply(grant->toJson());
    seatsChanged(*call);
}

Result<protocol::SeatGrant> Switchboard::seat(const SessionPtr& session, const protocol::CallId& call) {
    const protocol::DeviceAddress& device = session->member().address;
    const protocol::VoiceSource source = protocol::voiceSource(m_crypto, call, device);
    vacate(*session);
    std::vector<protocol::DeviceAddress> others = seated(call);
    // A device that has reconnected takes its own seat over.
    const bool returns = std::erase(others, device) > 0;
    const auto sharesSource = [&](const protocol::DeviceAddress& other) {
        return protocol::voiceSource(m_crypto, call, other) == source;
    };
    if (!returns &&
        (std::ssize(others) >= protocol::MaxCallSeats || std::ranges::any_of(others, sharesSource)))
        return ErrorCode::CallFull;
    if (const auto found = m_calls.find(call); found != m_calls.end()) {
        if (const auto same = std::ranges::find(found->second, source, &Seat::source);
            same != found->second.end())
            vacate(*(*same)->session);
    }

    protocol::SeatGrant grant;
    m_crypto.random(grant.key.writable());
    do
        grant.ticket = Reader(m_crypto.randomId<protocol::AddressCookie>()).u32();
    while (m_tickets.contains(grant.ticket));
    Seat taken{session, call, source, grant.ticket, {m_crypto, grant, protocol::Hop::End::Server}};
    Seat* placed = &m_seats.emplace(session.get(), std::move(taken)).first->second;
    m_tickets[grant.ticket] = placed;
    m_calls[call].push_back(placed);
    return grant;
}

void Switchboard::leave(const Request& request, const QJsonObject& fields) {
    const auto found = m_seats.find(request.session.get());
    if (found != m_seats.end() && found->second.call == protocol::callIn(fields))
        vacate(*request.session);
    request.reply();
}

void Switchboard::peek(const Request& request, const QJsonObject& fields) {
    const auto call = protocol::callIn(fields);
    const std::size_t seats = call ? seated(*call).size() : 0;
    if (seats == 0)
        request.fail(call ? ErrorCode::UnknownCall : ErrorCode::Malformed);
    else
        request.reply({{u"seats"_s, static_cast<int>(seats)}});
}

void Switchboard::vacate(const Session& session) {
    auto node = m_seats.extract(&session);
    if (!node)
        return;
    Seat& gone = node.mapped();
    m_tickets.erase(gone.ticket);
    std::vector<Seat*>& seats = m_calls.at(gone.call);
    std::erase(seats, &gone);
    if (seats.empty())
        m_calls.erase(gone.call);
    seatsChanged(gone.call);
}

void Switchboard::seatsChanged(const protocol::CallId& call) const {
    if (m_trunk != nullptr)
        m_trunk->setSeatedHere(call, seatedHere(call));
    announceRoster(call);
}

void Switchboard::announceRoster(const protocol::CallId& call) const {
    const auto found = m_calls.find(call);
    if (found == m_calls.end())
        return;
    const QByteArray event =
        protocol::eventFrame(protocol::event::CallRoster, protocol::CallRoster{call, seated(call)}.toJson());
    for (const Seat* each : found->second)
        each->session->send(event);
}

std::vector<protocol::DeviceAddress> Switchboard::seatedHere(const protocol::CallId& call) const {
    std::vector<protocol::DeviceAddress> devices;
    if (const auto found = m_calls.find(call); found != m_calls.end()) {
        for (const Seat* each : found->second)
            devices.push_back(each->session->member().address);
    }
    return devices;
}

std::vector<protocol::DeviceAddress> Switchboard::seated(const protocol::CallId& call) const {
    std::vector<protocol::DeviceAddress> devices = seatedHere(call);
    if (m_trunk == nullptr)
        return devices;
    std::set<protocol::DeviceAddress> all = m_trunk->seatedElsewhere(call);
    all.insert(devices.begin(), devices.end());
    // Two nodes may give the last seat away at once. All then leave the same device out.
    return {all.begin(),
            std::next(all.begin(), std::min<qsizetype>(std::ssize(all), protocol::MaxCallSeats))};
}

void Switchboard::receive(const Session& session, ByteView frame) {
    const auto found = m_seats.find(&session);
    if (found == m_seats.end() || !found->second.mayAffordPacket())
        return;
    found->second.usesUdp = false;
    forward(found->second, frame);
    m_port.flush();
}

void Switchboard::receiveDatagram(const UdpPath& from, ByteView bytes) {
    const auto found = m_tickets.find(protocol::Hop::ticketOf(bytes));
    if (found == m_tickets.end())
        return;
    Seat& sender = *found->second;
    const auto datagram = sender.hop.open(bytes);
    // No answer is longer than what caused it.
    if (!datagram || datagram->body.size() < protocol::AddressCookie::Size || !sender.mayAffordPacket())
        return;
    if (datagram->kind == DatagramKind::Frame && sender.confirmed == from) {
        sender.usesUdp = true;
        forward(sender, datagram->body);
    } else if (datagram->kind == DatagramKind::Frame || datagram->kind == DatagramKind::Probe) {
        answerProbe(sender, from, datagram->body);
    }
}

void Switchboard::answerProbe(Seat& seat, const UdpPath& from, ByteView cookie) {
    if (seat.candidate == from && protocol::AddressCookie::from(cookie) == seat.cookie)
        seat.confirmed = std::exchange(seat.candidate, std::nullopt);
    if (seat.confirmed == from) {
        m_port.queue(from, seat.hop.seal(DatagramKind::Confirmed, {}));
        return;
    }
    if (seat.candidate != from) {
        seat.candidate = from;
        seat.cookie = m_crypto.randomId<protocol::AddressCookie>();
    }
    m_port.queue(from, seat.hop.seal(DatagramKind::Challenge, seat.cookie));
}

void Switchboard::forward(const Seat& sender, ByteView frame) {
    Reader reader(frame);
    const auto header = protocol::SFrameHeader::read(reader);
    if (!header || protocol::sourceOfKeyId(header->keyId) != sender.source ||
        frame.size() > protocol::MaxVoiceFrameSize)
        return;
    sendToOthers(m_calls.at(sender.call), sender.source, frame);
    if (m_trunk != nullptr)
        m_trunk->forward(sender.call, sender.source, frame);
}

void Switchboard::receiveFromTrunk(const protocol::CallId& call, protocol::VoiceSource source,
                                   ByteView frame) {
    const auto found = m_calls.find(call);
    if (found == m_calls.end() || frame.size() > protocol::MaxVoiceFrameSize)
        return;
    sendToOthers(found->second, source, frame);
    m_port.flush();
}

void Switchboard::sendToOthers(const std::vector<Seat*>& seats, protocol::VoiceSource source,
                               ByteView frame) {
    QByteArray tunnelled;
    for (Seat* listener : seats) {
        Link* link = listener->session->link();
        if (listener->source == source || link == nullptr)
            continue;
        if (listener->usesUdp) {
            m_port.queue(*listener->confirmed, listener->hop.seal(DatagramKind::Frame, frame));
            ++m_forwarded;
        } else if (link->unsentBytes() < MaxTunnelBacklog) {
            if (tunnelled.isEmpty())
                tunnelled = protocol::encodeFrame(protocol::FrameType::Voice, frame);
            link->send(tunnelled);
            ++m_forwarded;
        }
    }
}

} // namespace sotto::server
