#include "client/voice/video/recording.h"

#include "client/core/transfer/file_name.h"

#include <QDir>
#include <QTemporaryFile>

namespace sotto::voice {

Result<std::shared_ptr<VideoRecording>> VideoRecording::create(const QString& folder) {
    QDir().mkpath(folder);
    if (QTemporaryFile trial(QDir(folder).filePath(u".sotto-"_s)); !trial.open())
        return Error{ErrorCode::FileUnwritable, folder + ": "_L1 + trial.errorString()};
    return std::shared_ptr<VideoRecording>(new VideoRecording(folder));
}

void VideoRecording::add(const VideoTrack& track, const QString& name) {
    const QMutexLocker lock(&m_mutex);
    if (m_files.contains(track))
        return;
    const QString wanted = name + (track.kind == VideoKind::Screen ? " (screen).y4m"_L1 : ".y4m"_L1);
    m_names.append(wanted);
    m_files.try_emplace(
        track, QDir(m_folder).filePath(core::safeFileName(wanted, static_cast<int>(m_names.count(wanted)))));
}

void VideoRecording::write(const Showing& showing) {
    const QMutexLocker lock(&m_mutex);
    if (const auto file = m_files.find(showing.track); file != m_files.end())
        file->second.write(showing, mediaNow() - m_start);
}

Result<> VideoRecording::commit() {
    const QMutexLocker lock(&m_mutex);
    Result<> outcome;
    for (auto& [track, file] : m_files) {
        if (const Result<> committed = file.commit(); !committed)
            outcome = committed;
    }
    return outcome;
}

} // namespace sotto::voice
