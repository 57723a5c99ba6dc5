#include "common/net/video/outlet.h"

namespace sotto::net {
namespace {

using protocol::VideoKind;
using protocol::VideoPiece;

/// IPv6, UDP and the hop.
constexpr qsizetype PacketOverhead = 77;
constexpr qsizetype FullPacket = protocol::MaxVideoMessageSize + PacketOverhead;
/// A frame leaves faster than the mean rate, or it would take a whole frame's time.
constexpr int PacingFactor = 2;
constexpr auto LongestBurst = 20ms;
/// Beyond the round trip, for the wait until a report is due.
constexpr auto WindowSlack = 40ms;
/// Only a later packet shows that the last ones were lost.
constexpr auto TailPatience = 80ms;
constexpr int MostAttempts = 8;
constexpr std::size_t MostInALane = std::size_t{2} * VideoPiece::MaxCount;
constexpr std::size_t MostRemembered = 4096;

qsizetype weightOf(const VideoPiece& piece) {
    return piece.bytes.size() + PacketOverhead;
}

} // namespace

void VideoOutlet::queue(const VideoPiece& piece) {
    Lane& lane = m_lanes[piece.track.kind];
    if (lane.loads.size() >= MostInALane)
        return;
    lane.loads.push_back({piece});
    lane.bytes += weightOf(piece);
}

void VideoOutlet::discard(const std::function<bool(const VideoPiece&)>& isStale) {
    for (const VideoKind kind : protocol::VideoKinds) {
        Lane& lane = m_lanes[kind];
        std::erase_if(lane.loads, [&](const Load& load) { return isStale(load.piece); });
        lane.bytes = 0;
        for (const Load& load : lane.loads)
            lane.bytes += weightOf(load.piece);
    }
    for (Sent& sent : m_sent) {
        if (sent.load && isStale(sent.load->piece))
            sent.load.reset();
    }
}

MediaTime VideoOutlet::backlog(VideoKind kind) const {
    return MediaTime(8s) * m_lanes[kind].bytes / m_bandwidth.bitRate();
}

qsizetype VideoOutlet::bytesIn(MediaTime time) const {
    return time * m_bandwidth.bitRate() / MediaTime(8s);
}

void VideoOutlet::take(const protocol::VideoReport& report, MediaTime now) {
    const qint64 start = static_cast<std::int32_t>(report.first - m_firstSent);
    const qint64 end = start + std::ssize(report.arrivals);
    if (end > std::ssize(m_sent))
        return;
    for (qint64 index = std::max<qint64>(start, 0); index < end; ++index) {
        Sent& sent = m_sent[index];
        const std::optional<MediaTime>& arrival = report.arrivals[index - start];
        if (!arrival) {
            miss(sent);
        } else if (sent.fate != Sent::Fate::Arrived) {
            sent.load.reset();
            m_underWay -= sent.fate == Sent::Fate::UnderWay ? sent.size : 0;
            sent.fate = Sent::Fate::Arrived;
            m_bandwidth.arrived(sent.time, *arrival, sent.size);
            m_bandwidth.timed(std::max(now - sent.time - (report.time - *arrival), MediaTime()));
        }
    }
    for (qint64 left = start; left > 0; --left)
        retireOldest();
    m_bandwidth.update(now, m_aim);
}

void VideoOutlet::miss(Sent& sent) {
    if (sent.fate != Sent::Fate::UnderWay)
        return;
    sent.fate = Sent::Fate::Missed;
    m_underWay -= sent.size;
    if (auto load = std::exchange(sent.load, std::nullopt); load && load->attempts < MostAttempts) {
        Lane& lane = m_lanes[load->piece.track.kind];
        lane.bytes += weightOf(load->piece);
        lane.loads.insert(std::ranges::find(lane.loads, 0, &Load::attempts), *std::move(load));
    }
}

/// Only now does it count as lost: it may merely have been overtaken.
void VideoOutlet::retireOldest() {
    miss(m_sent.front());
    if (m_sent.front().fate == Sent::Fate::Missed)
        m_bandwidth.lost();
    m_sent.pop_front();
    ++m_firstSent;
}

std::optional<VideoOutlet::Load> VideoOutlet::nextLoad() {
    m_isScreensTurn = m_lanes.camera.loads.empty() || (!m_isScreensTurn && !m_lanes.screen.loads.empty());
    Lane& lane = m_isScreensTurn ? m_lanes.screen : m_lanes.camera;
    if (lane.loads.empty())
        return std::nullopt;
    Load load = std::move(lane.loads.front());
    lane.loads.pop_front();
    lane.bytes -= weightOf(load.piece);
    ++load.attempts;
    return load;
}

void VideoOutlet::pump(MediaTime now, const Write& write) {
    const qsizetype earned =
        bytesIn(std::min<MediaTime>(now - std::exchange(m_lastPump, now).value_or(now), LongestBurst));
    m_credit = std::min(m_credit + PacingFactor * earned, PacingFactor * bytesIn(LongestBurst));
    m_spare = std::clamp(m_spare + earned, -bytesIn(500ms), bytesIn(LongestBurst));
    const qsizetype window = bytesIn(m_bandwidth.roundTrip() + WindowSlack) + FullPacket;
    const bool looksForRoom = m_bandwidth.bitRate() < m_aim && m_bandwidth.isCalm(now);
    while (m_credit > 0 && m_underWay < window) {
        if (auto load = nextLoad())
            send(std::move(load), 0, now, write);
        else if (looksForRoom && m_spare > 0)
            send(std::nullopt, VideoPiece::MaxSize, now, write);
        else
            break;
    }
    if (m_underWay > 0 && now - m_lastSend > m_bandwidth.roundTrip() + TailPatience)
        send(std::nullopt, 0, now, write);
}

void VideoOutlet::send(std::optional<Load> load, qsizetype padding, MediaTime now, const Write& write) {
    const QByteArray message = protocol::encodeVideoMessage(
        protocol::VideoPacket{m_firstSent + static_cast<std::uint32_t>(m_sent.size()),
                              load ? std::optional(load->piece) : std::nullopt, padding});
    const qsizetype size = message.size() + PacketOverhead;
    m_sent.push_back({std::move(load), now, size});
    m_underWay += size;
    m_credit -= size;
    m_spare -= size;
    m_lastSend = now;
    if (m_sent.size() > MostRemembered)
        retireOldest();
    write(message);
}

} // namespace sotto::net
