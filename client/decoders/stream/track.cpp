#include "client/decoders/stream/track.h"

extern "C" {
#include <libavutil/display.h>
}

#include <cmath>

namespace sotto::decoders {
namespace {

constexpr std::int64_t MostVideoPixels = 4096 * std::int64_t{2304};
/// The scaler writes this far beyond its last pixel.
constexpr std::size_t ScalerSlack = 64;

using Pixels = std::vector<std::uint32_t>;

Pixels turnedClockwise(const Pixels& pixels, QSize size) {
    Pixels turned(pixels.size());
    for (qsizetype y = 0; y < size.height(); ++y) {
        for (qsizetype x = 0; x < size.width(); ++x)
            turned[(x * size.height()) + size.height() - 1 - y] = pixels[(y * size.width()) + x];
    }
    return turned;
}

} // namespace

Track::Track(const Job& job, AVFormatContext& container, AVMediaType type)
    : m_job(job), m_start(container.start_time == AV_NOPTS_VALUE ? 0 : container.start_time / 1000) {
    const AVCodec* decoder = nullptr;
    const int index = av_find_best_stream(&container, type, -1, -1, &decoder, 0);
    if (index < 0 || (container.streams[index]->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0)
        return;
    m_codec = avcodec_alloc_context3(decoder);
    m_codec->max_pixels = MostVideoPixels;
    m_codec->thread_count = 2;
    m_codec->pkt_timebase = container.streams[index]->time_base;
    if (avcodec_parameters_to_context(m_codec, container.streams[index]->codecpar) >= 0 &&
        avcodec_open2(m_codec, decoder, nullptr) >= 0)
        m_stream = container.streams[index];
}

void Track::take(const AVPacket* packet) {
    if (m_stream == nullptr || (packet != nullptr && packet->stream_index != m_stream->index) ||
        avcodec_send_packet(m_codec, packet) < 0)
        return;
    while (avcodec_receive_frame(m_codec, m_frame) >= 0) {
        const qint64 stamp = m_frame->best_effort_timestamp;
        const qint64 time =
            stamp == AV_NOPTS_VALUE
                ? 0
                : std::max<qint64>(av_rescale_q(stamp, m_stream->time_base, {1, 1000}) - m_start, 0);
        if (time < m_job.request.from)
            continue;
        if (m_codec->codec_type == AVMEDIA_TYPE_VIDEO)
            givePicture(time);
        else
            giveSound(time);
    }
}

int Track::quarterTurns() const {
#if LIBAVCODEC_VERSION_MAJOR >= 61
    const AVFrameSideData* turn = av_frame_get_side_data(m_frame, AV_FRAME_DATA_DISPLAYMATRIX);
    const std::uint8_t* matrix = turn != nullptr ? turn->data : nullptr;
#else
    const std::uint8_t* matrix = av_stream_get_side_data(m_stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#endif
    const double degrees =
        matrix != nullptr ? -av_display_rotation_get(reinterpret_cast<const std::int32_t*>(matrix)) : 0;
    return std::isfinite(degrees) ? static_cast<int>(std::lround(degrees / 90) + 4) % 4 : 0;
}

void Track::givePicture(qint64 time) {
    const int turns = quarterTurns();
    const QSize stored(m_frame->width, m_frame->height);
    QSize size = turns % 2 == 0 ? m_job.fitted(stored) : m_job.fitted(stored.transposed()).transposed();
    m_scaler = sws_getCachedContext(m_scaler, stored.width(), stored.height(),
                                    static_cast<AVPixelFormat>(m_frame->format), size.width(), size.height(),
                                    AV_PIX_FMT_RGB32, SWS_BILINEAR, nullptr, nullptr, nullptr);
    const qsizetype count = qsizetype{size.width()} * size.height();
    Pixels pixels(count + ScalerSlack);
    const std::array<std::uint8_t*, 4> planes{reinterpret_cast<std::uint8_t*>(pixels.data())};
    const std::array<int, 4> strides{4 * size.width()};
    if (m_scaler == nullptr || sws_scale(m_scaler, m_frame->data, m_frame->linesize, 0, stored.height(),
                                         planes.data(), strides.data()) <= 0)
        return;
    for (int turn = 0; turn < turns; ++turn, size.transpose())
        pixels = turnedClockwise(pixels, size);
    Job::give({PieceHeader::Picture, time, 0, size.width(), size.height()},
              {reinterpret_cast<const char*>(pixels.data()), 4 * count});
}

void Track::giveSound(qint64 time) {
    AVFrame* sound = av_frame_alloc();
    sound->format = AV_SAMPLE_FMT_S16;
    sound->sample_rate = SoundRate;
    av_channel_layout_default(&sound->ch_layout, SoundChannels);
    if (m_frame->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
        av_channel_layout_default(&m_frame->ch_layout, m_frame->ch_layout.nb_channels);
    if (swr_convert_frame(m_resampler, sound, m_frame) < 0)
        swr_close(m_resampler);
    else
        Job::give({PieceHeader::Sound, time},
                  {sound->data[0], qsizetype{sound->nb_samples} * SoundChannels * 2});
    av_frame_free(&sound);
}

} // namespace sotto::decoders
