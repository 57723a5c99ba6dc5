#include "server/voice/switchboard.h"

namespace sotto::server {
namespace {

using protocol::DatagramKind;

bool mayAfford(Seat& sender, DatagramKind kind, protocol::MediaTime now) {
    return (kind == DatagramKind::Video ? sender.videoAllowance : sender.soundAllowance).mayAffordOne(now);
}

} // namespace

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
        if (const auto same = std::ranges::find(found->second.seats, source, &Seat::source);
            same != found->second.seats.end())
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
    m_calls.try_emplace(call, call, m_port, m_trunk).first->second.seats.push_back(placed);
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
    Seats& seats = m_calls.at(gone.call).seats;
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
    for (const Seat* each : found->second.seats)
        each->session->send(event);
}

std::vector<protocol::DeviceAddress> Switchboard::seatedHere(const protocol::CallId& call) const {
    std::vector<protocol::DeviceAddress> devices;
    if (const auto found = m_calls.find(call); found != m_calls.end()) {
        for (const Seat* each : found->second.seats)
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

void Switchboard::receive(const Session& session, const protocol::Frame& frame) {
    const auto found = m_seats.find(&session);
    const auto kind = protocol::datagramKindOf(frame.type);
    const protocol::MediaTime now = protocol::mediaNow();
    if (found == m_seats.end() || !mayAfford(found->second, kind, now))
        return;
    if (kind == DatagramKind::Frame)
        found->second.usesUdp = false;
    take(found->second, kind, frame.body, now);
    m_port.flush();
}

void Switchboard::receiveDatagram(const UdpPath& from, ByteView bytes) {
    const auto found = m_tickets.find(protocol::Hop::ticketOf(bytes));
    if (found == m_tickets.end())
        return;
    Seat& sender = *found->second;
    const auto datagram = sender.hop.open(bytes);
    const protocol::MediaTime now = protocol::mediaNow();
    if (!datagram || !mayAfford(sender, datagram->kind, now))
        return;
    const auto [kind, body] = *datagram;
    if (kind == DatagramKind::Video) {
        if (sender.confirmed == from)
            take(sender, kind, body, now);
        return;
    }
    // No answer is longer than what caused it.
    if (body.size() < protocol::AddressCookie::Size)
        return;
    if (kind == DatagramKind::Frame && sender.confirmed == from) {
        sender.usesUdp = true;
        take(sender, kind, body, now);
    } else if (kind == DatagramKind::Frame || kind == DatagramKind::Probe) {
        answerProbe(sender, from, body);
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

void Switchboard::take(Seat& sender, DatagramKind kind, ByteView body, protocol::MediaTime now) {
    Call& call = m_calls.at(sender.call);
    Reader reader(body);
    if (kind == DatagramKind::Video) {
        call.video.receive(sender, body, now);
    } else if (const auto header = protocol::SFrameHeader::read(reader);
               header && protocol::sourceOfKeyId(header->keyId) == sender.source &&
               body.size() <= protocol::MaxVoiceFrameSize) {
        sendToOthers(call.seats, sender.source, body);
        if (m_trunk != nullptr)
            m_trunk->forward(sender.call, sender.source, kind, body);
    }
    call.video.tend(sender, now);
}

void Switchboard::receiveFromTrunk(const protocol::CallId& call, protocol::VoiceSource source,
                                   DatagramKind kind, ByteView body) {
    const auto found = m_calls.find(call);
    if (found == m_calls.end())
        return;
    if (kind == DatagramKind::Video)
        found->second.video.receiveFromTrunk(source, body, protocol::mediaNow());
    else if (body.size() <= protocol::MaxVoiceFrameSize)
        sendToOthers(found->second.seats, source, body);
    m_port.flush();
}

void Switchboard::sendToOthers(const Seats& seats, protocol::VoiceSource source, ByteView frame) {
    for (Seat* listener : seats) {
        if (listener->source != source && listener->send(m_port, DatagramKind::Frame, frame))
            ++m_forwarded;
    }
}

} // namespace sotto::server
