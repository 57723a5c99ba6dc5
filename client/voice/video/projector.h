#pragma once

#include "client/voice/video/desk.h"

#include <QThread>

#include <map>

namespace sotto::voice {

/// Decodes the others' video and gives it to the desk, on a thread of its own. Each track has a confined
/// process, so one that is broken or hostile costs its own picture and nothing else.
class Projector {
public:
    explicit Projector(std::shared_ptr<VideoDesk> desk);
    Q_DISABLE_COPY_MOVE(Projector)
    /// Returns once nothing more is shown.
    ~Projector();

    /// A track's frames come in order, each after the one that it needs.
    void show(const VideoTrack& track, const VideoFrame& frame);
    /// Lets go of the track's decoder.
    void close(const VideoTrack& track);

private:
    class Reel;

    void post(std::function<void()> task);

    std::shared_ptr<VideoDesk> m_desk;
    QThread m_thread;
    // Only that thread touches these.
    QObject m_worker;
    std::map<VideoTrack, std::unique_ptr<Reel>> m_reels;
};

} // namespace sotto::voice
