#pragma once

#include "client/voice/video/frame.h"

#include <QMutex>

#include <set>

namespace sotto::voice {

/// What the call asks of a Film.
struct FilmOrder {
    protocol::GradeDemand demand;
    /// For all grades together.
    int bitRate = 0;
    /// Earlier frames still wait for the network.
    bool isBacklogged = false;
};

/// What a Film makes. The call fills in the frame's reference and time.
struct Take {
    VideoFrame frame;
    protocol::GradeSet grades = 0;
    MediaTime shotTime{};
};

/// Another device's picture, when it is to be shown.
struct Showing {
    VideoTrack track;
    /// Null if the stream cannot be decoded. It may recover.
    Picture picture;
    /// As in VideoFrame.
    std::chrono::milliseconds time{};
    QSize fullSize;
};

/// What a front end, its films and one call share of video. All of it is safe on any thread.
class VideoDesk {
public:
    using Show = std::function<void(const Showing& showing)>;

    /// `show` runs on a thread of the call, for as long as that lasts.
    explicit VideoDesk(Show show = {}) : m_show(std::move(show)) {}

    /// Only these are received. The first is the last to suffer from a slow link.
    void lookAt(protocol::VideoViews views);
    protocol::VideoViews views() const;
    void show(const Showing& showing) const;

    // For a film.

    /// While it is false, nothing of that kind leaves.
    void offer(VideoKind kind, bool isOffered);
    FilmOrder order(VideoKind kind) const;
    void deliver(Take take);

    // For the call.

    protocol::ByKind<bool> offers() const;
    void setOrders(const protocol::ByKind<FilmOrder>& orders);
    std::vector<Take> collectTakes();
    /// The track's decoder needs a key frame.
    void reportBroken(const VideoTrack& track);
    std::set<VideoTrack> collectBroken();

private:
    const Show m_show;
    mutable QMutex m_mutex;
    protocol::VideoViews m_views;
    protocol::ByKind<bool> m_offers;
    protocol::ByKind<FilmOrder> m_orders;
    std::vector<Take> m_takes;
    std::set<VideoTrack> m_broken;
};

} // namespace sotto::voice
