#include "client/voice/video/vp8_encoder.h"

#include <vpx/vp8cx.h>
#include <vpx/vpx_encoder.h>

namespace sotto::voice {
namespace {

/// Negative, so that it is fixed, and does not follow the load. Higher is faster and coarser.
constexpr int EncoderSpeed = -8;
constexpr int SmallPictureSpeed = -6;
/// Of a mean frame. A larger key frame would stop the picture while it travels.
constexpr unsigned KeyFramePercent = 450;
constexpr MediaTime UsualFrameTime = 33ms;

} // namespace

Vp8Encoder::Vp8Encoder(VideoKind kind, QSize size, int bitRate)
    : m_kind(kind), m_size(size), m_config(std::make_unique<vpx_codec_enc_cfg>()),
      m_codec(std::make_unique<vpx_codec_ctx>()) {
    vpx_codec_enc_cfg& config = *m_config;
    vpx_codec_enc_config_default(vpx_codec_vp8_cx(), &config, 0);
    config.g_w = size.width();
    config.g_h = size.height();
    config.g_timebase = {1, 1000};
    config.g_lag_in_frames = 0;
    config.kf_mode = VPX_KF_DISABLED;
    config.rc_end_usage = VPX_CBR;
    config.rc_min_quantizer = 2;
    config.rc_undershoot_pct = 100;
    config.rc_overshoot_pct = 15;
    config.rc_buf_initial_sz = 500;
    config.rc_buf_optimal_sz = 600;
    config.rc_buf_sz = 1000;
    if (kind == VideoKind::Camera) {
        config.g_error_resilient = VPX_ERROR_RESILIENT_DEFAULT;
        config.ts_number_layers = config.ts_periodicity = 2;
        config.ts_rate_decimator[0] = 2;
        config.ts_rate_decimator[1] = config.ts_layer_id[1] = 1;
    } else {
        // Its quantizer alone decides.
        config.rc_end_usage = VPX_VBR;
    }
    shareBitRate(bitRate);
    vpx_codec_enc_init(m_codec.get(), vpx_codec_vp8_cx(), &config, 0);
    vpx_codec_control(m_codec.get(), VP8E_SET_CPUUSED,
                      size.height() > 360 ? EncoderSpeed : SmallPictureSpeed);
    vpx_codec_control(m_codec.get(), VP8E_SET_STATIC_THRESHOLD, 1U);
    vpx_codec_control(m_codec.get(), VP8E_SET_MAX_INTRA_BITRATE_PCT, KeyFramePercent);
    vpx_codec_control(m_codec.get(), VP8E_SET_SCREEN_CONTENT_MODE, kind == VideoKind::Screen ? 1U : 0U);
}

Vp8Encoder::~Vp8Encoder() {
    vpx_codec_destroy(m_codec.get());
}

void Vp8Encoder::shareBitRate(int bitRate) {
    m_config->rc_target_bitrate = m_config->ts_target_bitrate[1] = bitRate / 1000;
    m_config->ts_target_bitrate[0] = m_config->rc_target_bitrate * protocol::PercentWithoutExtras / 100;
}

void Vp8Encoder::setBitRate(int bitRate) {
    if (std::cmp_equal(bitRate / 1000, m_config->rc_target_bitrate))
        return;
    shareBitRate(bitRate);
    vpx_codec_enc_config_set(m_codec.get(), m_config.get());
}

void Vp8Encoder::setQuantizer(unsigned quantizer) {
    if (m_config->rc_min_quantizer == quantizer && m_config->rc_max_quantizer == quantizer)
        return;
    m_config->rc_min_quantizer = m_config->rc_max_quantizer = quantizer;
    vpx_codec_enc_config_set(m_codec.get(), m_config.get());
}

std::optional<VideoFrame> Vp8Encoder::encode(const Picture& picture, MediaTime time, bool asKey) {
    asKey = asKey || !m_origin;
    m_origin = m_origin.value_or(time - UsualFrameTime);
    const MediaTime before = std::exchange(m_last, std::max<MediaTime>(time - *m_origin, m_last + 1ms));
    const bool isExtra = m_nextIsExtra && !asKey;
    m_nextIsExtra = m_kind == VideoKind::Camera && !isExtra;

    vpx_image_t image{};
    // NOLINTBEGIN(*-const-cast): the encoder only reads them
    vpx_img_wrap(&image, VPX_IMG_FMT_I420, m_size.width(), m_size.height(), 1,
                 const_cast<std::uint8_t*>(picture.plane(0)));
    for (int plane = 0; plane < Picture::Planes; ++plane) {
        image.planes[plane] = const_cast<std::uint8_t*>(picture.plane(plane));
        image.stride[plane] = picture.stride(plane);
    }
    // NOLINTEND(*-const-cast)
    vpx_enc_frame_flags_t flags =
        VP8_EFLAG_NO_REF_GF | VP8_EFLAG_NO_REF_ARF | VP8_EFLAG_NO_UPD_GF | VP8_EFLAG_NO_UPD_ARF;
    if (isExtra)
        flags |= VP8_EFLAG_NO_UPD_LAST | VP8_EFLAG_NO_UPD_ENTROPY;
    if (m_kind == VideoKind::Camera)
        vpx_codec_control(m_codec.get(), VP8E_SET_TEMPORAL_LAYER_ID, isExtra ? 1 : 0);
    if (vpx_codec_encode(m_codec.get(), &image, before / 1ms, m_last / 1ms - before / 1ms,
                         asKey ? VPX_EFLAG_FORCE_KF : flags, VPX_DL_REALTIME) != VPX_CODEC_OK)
        return std::nullopt;

    vpx_codec_iter_t place = nullptr;
    const vpx_codec_cx_pkt_t* packet = vpx_codec_get_cx_data(m_codec.get(), &place);
    if (packet == nullptr || packet->kind != VPX_CODEC_CX_FRAME_PKT)
        return std::nullopt;
    const auto& coded = packet->data.frame;
    const bool isKey = (coded.flags & VPX_FRAME_IS_KEY) != 0;
    return VideoFrame{.kind = m_kind,
                      .isKey = isKey,
                      .isExtra = isExtra && !isKey,
                      .vp8 = {static_cast<const char*>(coded.buf), static_cast<qsizetype>(coded.sz)}};
}

} // namespace sotto::voice
