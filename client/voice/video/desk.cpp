#include "client/voice/video/desk.h"

namespace sotto::voice {
namespace {

/// More than this wait only if the call has ended or stands still.
constexpr std::size_t MostTakes = 100;

} // namespace

void VideoDesk::lookAt(protocol::VideoViews views) {
    const QMutexLocker lock(&m_mutex);
    // Whoever looks again has no picture, even if the call has not noticed the gap.
    for (const protocol::VideoView& view : std::exchange(m_views, std::move(views))) {
        if (std::ranges::count(m_views, view.track, &protocol::VideoView::track) == 0)
            m_broken.insert(view.track);
    }
}

protocol::VideoViews VideoDesk::views() const {
    const QMutexLocker lock(&m_mutex);
    return m_views;
}

void VideoDesk::show(const Showing& showing) const {
    if (m_show)
        m_show(showing);
}

void VideoDesk::offer(VideoKind kind, bool isOffered) {
    const QMutexLocker lock(&m_mutex);
    m_offers[kind] = isOffered;
    std::erase_if(m_takes, [this](const Take& take) { return !m_offers[take.frame.kind]; });
}

FilmOrder VideoDesk::order(VideoKind kind) const {
    const QMutexLocker lock(&m_mutex);
    return m_offers[kind] && m_takes.size() < MostTakes ? m_orders[kind] : FilmOrder();
}

void VideoDesk::deliver(Take take) {
    const QMutexLocker lock(&m_mutex);
    if (m_offers[take.frame.kind])
        m_takes.push_back(std::move(take));
}

protocol::ByKind<bool> VideoDesk::offers() const {
    const QMutexLocker lock(&m_mutex);
    return m_offers;
}

void VideoDesk::setOrders(const protocol::ByKind<FilmOrder>& orders) {
    const QMutexLocker lock(&m_mutex);
    m_orders = orders;
}

std::vector<Take> VideoDesk::collectTakes() {
    const QMutexLocker lock(&m_mutex);
    return std::exchange(m_takes, {});
}

void VideoDesk::reportBroken(const VideoTrack& track) {
    const QMutexLocker lock(&m_mutex);
    m_broken.insert(track);
}

std::set<VideoTrack> VideoDesk::collectBroken() {
    const QMutexLocker lock(&m_mutex);
    return std::exchange(m_broken, {});
}

} // namespace sotto::voice
