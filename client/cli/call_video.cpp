#include "client/cli/call_video.h"

namespace sotto::cli {

std::shared_ptr<CallVideo> CallVideo::open(Job& job) {
    const Invocation& invocation = job.invocation();
    auto input = invocation.videoInput.isEmpty() ? std::unique_ptr<voice::Y4mReader>()
                                                 : voice::Y4mReader::open(invocation.videoInput);
    if (input.is(ErrorCode::Malformed)) {
        job.finish(ExitCode::Failed,
                   u"%1 is not a Y4M file that can be played (%2). Convert it to one."_s.arg(
                       invocation.videoInput, input.error().detail));
    }
    if (job.isOver() || !job.check(input))
        return nullptr;
    const auto recording = invocation.videoOutput.isEmpty()
                               ? std::shared_ptr<voice::VideoRecording>()
                               : voice::VideoRecording::create(invocation.videoOutput);
    if (!job.check(recording))
        return nullptr;

    auto video = std::make_shared<CallVideo>();
    video->m_recording = *recording;
    video->m_desk = std::make_shared<voice::VideoDesk>(
        [files = *recording](const voice::Showing& showing) { files->write(showing); });
    if (!*input)
        return video;
    const auto makeCamera = [file = std::shared_ptr(*std::move(input)), isRolling = video->m_isRolling] {
        return Result<std::unique_ptr<voice::PictureSource>>(
            std::make_unique<voice::FileCamera>(file, isRolling));
    };
    const auto failed = [self = video.get(), path = invocation.videoInput](const Error& cause) {
        self->m_failure = {ErrorCode::FileUnreadable, path + ": "_L1 + cause.detail};
    };
    video->m_film.emplace(video->m_desk, voice::VideoKind::Camera, makeCamera,
                          voice::Film::Watcher{{}, failed});
    return video;
}

void CallVideo::follow(const QList<voice::Attendee>& others) {
    if (!m_recording)
        return;
    protocol::VideoViews views;
    for (const voice::Attendee& other : others) {
        for (const voice::VideoKind kind : protocol::VideoKinds) {
            if (!other.offers[kind])
                continue;
            m_recording->add({other.source, kind}, other.name);
            views.push_back({{other.source, kind}, protocol::VideoGrades - 1});
        }
    }
    m_desk->lookAt(std::move(views));
}

Result<> CallVideo::finish() {
    m_film.reset();
    const Result<> written = m_recording ? m_recording->commit() : Result<>();
    return m_failure ? *m_failure : written;
}

} // namespace sotto::cli
