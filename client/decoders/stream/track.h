#pragma once

#include "client/decoders/shared/job.h"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswresample/swresample.h>
#include <libswscale/swscale.h>
}

namespace sotto::decoders {

/// The best stream of pictures or of sound in a recording, if it has one.
class Track {
public:
    Track(const Job& job, AVFormatContext& container, AVMediaType type);

    /// Gives what that packet completes, if it is of this track. Null is the end.
    void take(const AVPacket* packet);

private:
    void givePicture(qint64 time);
    void giveSound(qint64 time);
    /// Clockwise, as a phone notes it.
    int quarterTurns() const;

    const Job& m_job;
    AVStream* m_stream = nullptr;
    AVCodecContext* m_codec = nullptr;
    AVFrame* m_frame = av_frame_alloc();
    SwsContext* m_scaler = nullptr;
    SwrContext* m_resampler = swr_alloc();
    qint64 m_start = 0;
};

} // namespace sotto::decoders
