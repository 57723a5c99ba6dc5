#pragma once

#include "client/voice/video/frame.h"

struct vpx_codec_ctx;
struct vpx_codec_enc_cfg;

namespace sotto::voice {

/// VP8 in which a frame needs only the last one that is not extra. A camera holds a bit rate, and every
/// second frame of it is extra. A screen holds a quality, so that its frames get fewer and not blurred.
class Vp8Encoder {
public:
    Vp8Encoder(VideoKind kind, QSize size, int bitRate);
    Q_DISABLE_COPY_MOVE(Vp8Encoder)
    ~Vp8Encoder();

    QSize size() const { return m_size; }
    /// For a camera.
    void setBitRate(int bitRate);
    /// For a screen: from 0, the finest, to 63.
    void setQuantizer(unsigned quantizer);
    /// `picture` has the encoder's size. The first frame is a key frame in any case.
    std::optional<VideoFrame> encode(const Picture& picture, MediaTime time, bool asKey);

private:
    void shareBitRate(int bitRate);

    VideoKind m_kind;
    QSize m_size;
    std::unique_ptr<vpx_codec_enc_cfg> m_config;
    std::unique_ptr<vpx_codec_ctx> m_codec;
    std::optional<MediaTime> m_origin;
    MediaTime m_last{};
    bool m_nextIsExtra = false;
};

} // namespace sotto::voice
