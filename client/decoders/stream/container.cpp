#include "client/decoders/stream/container.h"

#include "client/decoders/stream/track.h"

#include <QBuffer>

namespace sotto::decoders {
namespace {

/// None of these refers to other files.
constexpr const char* Containers = "mov,matroska,ogg,mp3,wav,flac,aac";
constexpr int ReadSize = 1 << 16;

int readFrom(void* device, std::uint8_t* into, int size) {
    const qint64 count = static_cast<QBuffer*>(device)->read(reinterpret_cast<char*>(into), size);
    return count > 0 ? static_cast<int>(count) : AVERROR_EOF;
}

std::int64_t seekIn(void* device, std::int64_t offset, int whence) {
    auto* buffer = static_cast<QBuffer*>(device);
    if ((whence & AVSEEK_SIZE) != 0)
        return buffer->size();
    const int origin = whence & ~AVSEEK_FORCE;
    const qint64 place = offset + (origin == SEEK_CUR   ? buffer->pos()
                                   : origin == SEEK_END ? buffer->size()
                                                        : 0);
    return place >= 0 && place <= buffer->size() && buffer->seek(place) ? place : -1;
}

} // namespace

void giveStreams(const Job& job) {
    av_log_set_level(AV_LOG_QUIET);
    QBuffer source;
    source.setData(job.file);
    source.open(QIODevice::ReadOnly);
    AVFormatContext* container = avformat_alloc_context();
    container->pb = avio_alloc_context(static_cast<std::uint8_t*>(av_malloc(ReadSize)), ReadSize, 0, &source,
                                       readFrom, nullptr, seekIn);
    container->format_whitelist = av_strdup(Containers);
    if (avformat_open_input(&container, nullptr, nullptr, nullptr) < 0 ||
        avformat_find_stream_info(container, nullptr) < 0)
        return;
    std::array tracks{Track(job, *container, AVMEDIA_TYPE_VIDEO), Track(job, *container, AVMEDIA_TYPE_AUDIO)};
    Job::give({PieceHeader::Length, std::max<std::int64_t>(container->duration / 1000, 1)});
    if (job.request.from > 0)
        av_seek_frame(container, -1, job.request.from * 1000, AVSEEK_FLAG_BACKWARD);
    for (AVPacket* packet = av_packet_alloc(); av_read_frame(container, packet) >= 0;
         av_packet_unref(packet)) {
        for (Track& track : tracks)
            track.take(packet);
    }
    for (Track& track : tracks)
        track.take(nullptr);
}

} // namespace sotto::decoders
