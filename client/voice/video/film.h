#pragma once

#include "client/voice/video/desk.h"

#include <QThread>

namespace sotto::voice {

/// Runs a camera or a screen on a thread of its own, and encodes what the desk's call asks for. The source is
/// open exactly as long as the film exists and has not failed.
class Film {
public:
    /// Both run on the film's thread, and may be empty.
    struct Watcher {
        std::function<void(const Picture& picture)> preview;
        /// At most once, when the source has been let go.
        std::function<void(const Error& cause)> failed;
    };

    Film(std::shared_ptr<VideoDesk> desk, VideoKind kind, SourceFactory makeSource, Watcher watcher);
    Q_DISABLE_COPY_MOVE(Film)
    /// Returns once the source has been let go, or after two seconds if it hangs. The watcher hears no more.
    ~Film();

    /// From now on nothing leaves. It does not wait.
    void stop();

private:
    class Run;

    std::shared_ptr<Run> m_run;
    QThread* m_thread;
};

} // namespace sotto::voice
