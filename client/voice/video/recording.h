#pragma once

#include "client/voice/video/y4m_file.h"

#include <map>

namespace sotto::voice {

/// Writes each track that it is shown into a Y4M file of its own. All of it is safe on any thread.
class VideoRecording {
public:
    /// Makes the folder. Fails with FileUnwritable.
    static Result<std::shared_ptr<VideoRecording>> create(const QString& folder);

    /// Does nothing if it has the track. The file is NAME.y4m or "NAME (screen).y4m", numbered if it is
    /// taken.
    void add(const VideoTrack& track, const QString& name);
    void write(const Showing& showing);
    Result<> commit();

private:
    explicit VideoRecording(QString folder) : m_folder(std::move(folder)) {}

    const QString m_folder;
    const MediaTime m_start = mediaNow();
    QMutex m_mutex;
    QStringList m_names;
    std::map<VideoTrack, Y4mWriter> m_files;
};

} // namespace sotto::voice
