#pragma once

#include "client/cli/job.h"
#include "client/voice/call/types.h"
#include "client/voice/video/film.h"
#include "client/voice/video/recording.h"

namespace sotto::cli {

/// The video of one run of `call`: a file as its camera, and a folder for the others'. It may have neither.
class CallVideo {
public:
    /// Null if it has ended the job.
    static std::shared_ptr<CallVideo> open(Job& job);

    const std::shared_ptr<voice::VideoDesk>& desk() const { return m_desk; }
    /// Looks at all that these offer.
    void follow(const QList<voice::Attendee>& others);
    /// Until this, the camera shows its first picture.
    void start() { *m_isRolling = true; }
    /// For when the call has ended.
    Result<> finish();

private:
    std::shared_ptr<voice::VideoRecording> m_recording;
    std::shared_ptr<voice::VideoDesk> m_desk;
    std::shared_ptr<std::atomic<bool>> m_isRolling = std::make_shared<std::atomic<bool>>(false);
    /// The film's thread sets it.
    std::optional<Error> m_failure;
    std::optional<voice::Film> m_film;
};

} // namespace sotto::cli
