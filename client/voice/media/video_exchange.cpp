#include "client/voice/media/video_exchange.h"

#include <bit>

namespace sotto::voice {
namespace {

using protocol::VideoKinds;
using protocol::VideoPiece;

/// The server repeats a demand several times within this.
constexpr auto DemandLife = 2s;
constexpr auto ViewsRepeatInterval = 250ms;
/// An empty list is repeated more rarely: it is what a call without video sends.
constexpr auto NoViewsRepeatInterval = 2s;
/// Of the estimate. The rest is for headers, and for frames that come out large.
constexpr double EncodedShare = 0.87;
constexpr double AimAboveNeed = 1.25;
/// Of the encoded share, while both are looked at.
constexpr double MostForScreen = 0.75;
constexpr auto LongestSendBacklog = 120ms;
/// The sound card's clock may run this much slower in a block. A greater gap is a standstill.
constexpr auto MostClockSlip = 10us;
constexpr auto LongestBlockDelay = 200ms;

int bitRateOf(VideoKind kind, protocol::GradeSet grades) {
    int sum = 0;
    for (int grade = 0; grade < protocol::VideoGrades; ++grade)
        sum += (grades & protocol::gradeBit(grade)) != 0 ? protocol::gradeBitRate(kind, grade) : 0;
    return sum;
}

} // namespace

void VideoExchange::setSeated(bool isSeated) {
    m_path.reset();
    if (isSeated)
        m_path = Path();
    m_desk.setOrders({});
}

void VideoExchange::receive(ByteView message, MediaTime now) {
    const auto parsed = protocol::parseVideoMessage(message);
    if (!parsed || !m_path)
        return;
    if (const auto* packet = std::get_if<protocol::VideoPacket>(&*parsed)) {
        m_path->inlet.arrived(packet->sequence, now);
        if (const auto track = packet->piece ? m_tracks.find(packet->piece->track) : m_tracks.end();
            packet->piece && track != m_tracks.end())
            track->second.receive(*packet->piece, m_pipeline.mixer.now());
    } else if (const auto* report = std::get_if<protocol::VideoReport>(&*parsed)) {
        m_path->outlet.take(*report, now);
    } else if (const auto* demand = std::get_if<protocol::VideoDemand>(&*parsed)) {
        m_path->demand = *demand;
        m_path->demandTime = now;
    }
}

void VideoExchange::noteBlock(MediaTime now) {
    // A block is taken late at times, and never early.
    const MediaTime origin = now - m_pipeline.transmitter.blocks() * BlockTime;
    m_origin = m_origin && origin - *m_origin < LongestBlockDelay
                   ? std::min(origin, *m_origin + MostClockSlip)
                   : origin;
    watch(now);
}

void VideoExchange::advance(MediaTime now) {
    const protocol::ByKind<bool> offers = m_desk.offers();
    std::vector<Take> takes = m_desk.collectTakes();
    m_pipeline.transmitter.offer(offers);
    if (!m_path)
        return;
    Path& path = *m_path;
    if (std::exchange(m_offers, offers) != offers)
        path.outlet.discard([&offers](const VideoPiece& piece) { return !offers[piece.track.kind]; });
    for (Take& take : takes)
        send(path, std::move(take));
    if (const auto report = path.inlet.report(now))
        m_outputs.write(protocol::encodeVideoMessage(*report));
    path.outlet.pump(now, m_outputs.write);
    order(path, now);
}

void VideoExchange::order(Path& path, MediaTime now) {
    protocol::ByKind<FilmOrder> orders;
    protocol::ByKind<int> needs;
    for (const VideoKind kind : VideoKinds) {
        if (m_offers[kind] && now - path.demandTime < DemandLife)
            orders[kind].demand = path.demand[kind];
        orders[kind].isBacklogged = path.outlet.backlog(kind) > LongestSendBacklog;
        needs[kind] = bitRateOf(kind, orders[kind].demand.wanted);
    }
    const int need = needs.camera + needs.screen;
    path.outlet.aimFor(static_cast<int>(need * AimAboveNeed));

    const net::Bandwidth& bandwidth = path.outlet.bandwidth();
    const auto affordable = static_cast<int>(bandwidth.bitRate() * EncodedShare * (1 - bandwidth.loss()));
    if (affordable >= need || affordable < path.bitRate * 0.93 || affordable > path.bitRate * 1.2)
        path.bitRate = affordable;
    orders.screen.bitRate = std::min(
        needs.screen, std::max(path.bitRate - needs.camera, static_cast<int>(path.bitRate * MostForScreen)));
    orders.camera.bitRate = path.bitRate - orders.screen.bitRate;
    m_desk.setOrders(orders);
}

void VideoExchange::send(Path& path, Take take) {
    VideoFrame& frame = take.frame;
    const std::uint32_t number = ++m_frames;
    std::uint32_t& base = m_bases[frame.kind].at(std::countr_zero(take.grades));
    frame.reference = frame.isExtra ? base : std::exchange(base, number);
    frame.time = std::chrono::round<std::chrono::milliseconds>(
        std::max(take.shotTime - m_origin.value_or(take.shotTime), MediaTime()));
    const auto sealed = m_pipeline.transmitter.sealVideo(frame.kind, number, frame.encode());
    if (!sealed || sealed->size() > VideoPiece::MaxCount * VideoPiece::MaxSize)
        return;

    const VideoTrack track{m_pipeline.transmitter.source(), frame.kind};
    if (frame.isKey) {
        path.outlet.discard([&](const VideoPiece& piece) {
            return piece.track == track && (piece.grades & ~take.grades) == 0;
        });
    }
    const auto count =
        static_cast<std::uint16_t>((sealed->size() + VideoPiece::MaxSize - 1) / VideoPiece::MaxSize);
    for (std::uint16_t index = 0; index < count; ++index) {
        const qsizetype start = sealed->size() * index / count;
        path.outlet.queue({track, number, take.grades, frame.isKey, frame.isExtra, index, count,
                           sealed->sliced(start, sealed->size() * (index + 1) / count - start)});
    }
}

void VideoExchange::watch(MediaTime now) {
    Mixer& mixer = m_pipeline.mixer;
    const Tick tick = mixer.now();
    const std::set<VideoTrack> broken = m_desk.collectBroken();
    std::map<VideoTrack, RemoteVideo> before = std::exchange(m_tracks, {});
    protocol::VideoViews views;
    for (const protocol::VideoView& view : m_desk.views()) {
        const VideoTrack& track = view.track;
        RemoteVoice* voice = mixer.find(track.source);
        if (voice == nullptr || !voice->state(tick).offers[track.kind] || m_tracks.contains(track))
            continue;
        m_tracks.insert(before.extract(track));
        RemoteVideo& video = m_tracks.try_emplace(track, track.kind, tick).first->second;
        if (broken.contains(track))
            video.restart(tick);
        while (const auto frame = video.next(*voice, tick))
            m_outputs.show(track, *frame);
        if (track.kind == VideoKind::Camera)
            voice->timing().waitFor(video.delayNeeded());
        views.push_back({track, view.grade, video.needsKey(tick)});
    }
    for (const auto& [track, video] : before) {
        if (RemoteVoice* voice = mixer.find(track.source);
            voice != nullptr && track.kind == VideoKind::Camera)
            voice->timing().waitFor(std::nullopt);
        m_outputs.close(track);
    }
    if (m_path)
        tellViews(*m_path, views, now);
}

void VideoExchange::tellViews(Path& path, const protocol::VideoViews& views, MediaTime now) const {
    const MediaTime interval = views.empty() ? MediaTime(NoViewsRepeatInterval) : ViewsRepeatInterval;
    if (views == path.toldViews && now - path.viewsTime < interval)
        return;
    path.toldViews = views;
    path.viewsTime = now;
    m_outputs.write(protocol::encodeVideoMessage(views));
}

} // namespace sotto::voice
