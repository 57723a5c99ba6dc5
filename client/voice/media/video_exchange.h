#pragma once

#include "client/voice/media/pipeline.h"
#include "client/voice/media/remote_video.h"
#include "client/voice/video/desk.h"
#include "common/net/video/inlet.h"
#include "common/net/video/outlet.h"

namespace sotto::voice {

/// All that a call does with encoded video, in both directions. It takes its keys and its time from the
/// sound. It does no I/O and reads no clock.
class VideoExchange {
public:
    struct Outputs {
        /// A message for the server.
        net::VideoOutlet::Write write;
        std::function<void(const VideoTrack& track, const VideoFrame& frame)> show;
        /// No more frames of the track follow, or else a key frame first.
        std::function<void(const VideoTrack& track)> close;
    };

    /// `pipeline` and `desk` outlive this object.
    VideoExchange(Pipeline& pipeline, VideoDesk& desk, Outputs outputs)
        : m_pipeline(pipeline), m_desk(desk), m_outputs(std::move(outputs)) {}

    /// Each seat has a hop of its own. Without one, nothing is sent.
    void setSeated(bool isSeated);
    void receive(ByteView message, MediaTime now);
    /// Call it after each block that the pipeline has exchanged.
    void noteBlock(MediaTime now);
    /// Call it every few milliseconds.
    void advance(MediaTime now);

private:
    struct Path {
        net::VideoInlet inlet;
        net::VideoOutlet outlet;
        protocol::VideoDemand demand;
        MediaTime demandTime{};
        protocol::VideoViews toldViews;
        MediaTime viewsTime{};
        /// What the films share. It follows the estimate in steps, since a change may cost a key frame.
        int bitRate = 0;
    };

    void order(Path& path, MediaTime now);
    void send(Path& path, Take take);
    void watch(MediaTime now);
    void tellViews(Path& path, const protocol::VideoViews& views, MediaTime now) const;

    Pipeline& m_pipeline;
    VideoDesk& m_desk;
    Outputs m_outputs;
    std::optional<Path> m_path;

    /// When the first block of this device's sound began.
    std::optional<MediaTime> m_origin;
    protocol::ByKind<bool> m_offers;
    std::uint32_t m_frames = 0;
    /// For each rung, by its lowest grade: the last frame that is not extra.
    protocol::ByKind<std::array<std::uint32_t, protocol::VideoGrades>> m_bases;
    std::map<VideoTrack, RemoteVideo> m_tracks;
};

} // namespace sotto::voice
