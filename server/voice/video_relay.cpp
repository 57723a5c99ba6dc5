#include "server/voice/video_relay.h"

namespace sotto::server {
namespace {

using protocol::GradeSet;
using protocol::VideoDemand;

constexpr auto AllotmentInterval = 50ms;
constexpr auto DemandRepeatInterval = 250ms;
constexpr auto ForeignDemandLife = 500ms;

GradeSet gradesWantedElsewhere(const Seat& sender, protocol::VideoKind kind, protocol::MediaTime now) {
    GradeSet grades = 0;
    for (int grade = 0; grade < protocol::VideoGrades; ++grade) {
        if (now < sender.wantedElsewhere[kind].at(grade))
            grades |= protocol::gradeBit(grade);
    }
    return grades;
}

} // namespace

void VideoRelay::receive(Seat& sender, ByteView message, protocol::MediaTime now) {
    const auto parsed = protocol::parseVideoMessage(message);
    if (!parsed)
        return;
    if (const auto* packet = std::get_if<protocol::VideoPacket>(&*parsed)) {
        sender.inlet.arrived(packet->sequence, now);
        if (const auto& piece = packet->piece; piece && piece->track.source == sender.source) {
            spread(*piece, now);
            if (m_trunk != nullptr &&
                (gradesWantedElsewhere(sender, piece->track.kind, now) & piece->grades) != 0)
                m_trunk->forward(m_call, sender.source, protocol::DatagramKind::Video, message);
        }
    } else if (const auto* report = std::get_if<protocol::VideoReport>(&*parsed)) {
        sender.viewer.outlet.take(*report, now);
    } else if (const auto* views = std::get_if<protocol::VideoViews>(&*parsed)) {
        sender.viewer.lookAt(*views, now);
    }
}

void VideoRelay::receiveFromTrunk(protocol::VoiceSource source, ByteView message, protocol::MediaTime now) {
    const auto parsed = protocol::parseVideoMessage(message);
    if (!parsed)
        return;
    if (const auto* packet = std::get_if<protocol::VideoPacket>(&*parsed); packet != nullptr && packet->piece)
        spread(*packet->piece, now);
    const auto* demand = std::get_if<VideoDemand>(&*parsed);
    const auto sender = std::ranges::find(m_seats, source, &Seat::source);
    if (demand == nullptr || sender == m_seats.end())
        return;
    for (const protocol::VideoKind kind : protocol::VideoKinds) {
        (*sender)->keysForElsewhere[kind] |= (*demand)[kind].keys;
        for (int grade = 0; grade < protocol::VideoGrades; ++grade) {
            if (((*demand)[kind].wanted & protocol::gradeBit(grade)) != 0)
                (*sender)->wantedElsewhere[kind].at(grade) = now + ForeignDemandLife;
        }
    }
}

void VideoRelay::spread(const protocol::VideoPiece& piece, protocol::MediaTime now) {
    for (Seat* seat : m_seats) {
        if (seat->source == piece.track.source)
            continue;
        seat->viewer.offer(piece, now);
        pump(*seat, now);
    }
}

void VideoRelay::pump(Seat& seat, protocol::MediaTime now) {
    // What a connection cannot take is missed in the next report, like a lost datagram.
    seat.viewer.outlet.pump(
        now, [&](ByteView message) { seat.send(m_port, protocol::DatagramKind::Video, message); });
}

void VideoRelay::tend(Seat& seat, protocol::MediaTime now) {
    if (const auto report = seat.inlet.report(now))
        seat.send(m_port, protocol::DatagramKind::Video, protocol::encodeVideoMessage(*report));
    pump(seat, now);
    if (now >= m_nextDemands)
        tellDemands(now);
}

void VideoRelay::tellDemands(protocol::MediaTime now) {
    m_nextDemands = now + AllotmentInterval;
    Viewer::Demands demands;
    for (Seat* seat : m_seats)
        seat->viewer.allot(demands);
    for (Seat* seat : m_seats) {
        const auto asked = demands.extract(seat->source);
        tell(*seat, asked ? asked.mapped() : VideoDemand(), now);
    }
    if (m_trunk == nullptr)
        return;
    for (const auto& [source, demand] : demands)
        m_trunk->forward(m_call, source, protocol::DatagramKind::Video, protocol::encodeVideoMessage(demand));
}

void VideoRelay::tell(Seat& sender, VideoDemand demand, protocol::MediaTime now) {
    for (const protocol::VideoKind kind : protocol::VideoKinds) {
        demand[kind].wanted |= gradesWantedElsewhere(sender, kind, now);
        demand[kind].keys |= std::exchange(sender.keysForElsewhere[kind], 0);
    }
    const bool isUrgent = demand != sender.demand || (demand.camera.keys | demand.screen.keys) != 0;
    if (!isUrgent && (demand == VideoDemand() || now - sender.demandTime < DemandRepeatInterval))
        return;
    sender.demand = demand;
    sender.demandTime = now;
    sender.send(m_port, protocol::DatagramKind::Video, protocol::encodeVideoMessage(demand));
}

} // namespace sotto::server
