#include "client/voice/sound/codec.h"

#include <opus.h>

namespace sotto::voice {
namespace {

/// Decides how many bits go to the copy of the previous frame. It is fixed, since one stream serves all
/// links. Twice as much costs a clean link more intelligibility than it gains a lossy one.
constexpr int ExpectedLossPercent = 8;
/// Of 10. Holding a constant rate makes the encoder try each frame several times, so the top is expensive.
constexpr int EncoderEffort = 5;

} // namespace

Encoder::Encoder()
    : m_state(opus_encoder_create(SampleRate, 1, OPUS_APPLICATION_VOIP, nullptr), opus_encoder_destroy) {
    Q_CHECK_PTR(m_state.get());
    opus_encoder_ctl(m_state.get(), OPUS_SET_VBR(0));
    opus_encoder_ctl(m_state.get(), OPUS_SET_DTX(0));
    opus_encoder_ctl(m_state.get(), OPUS_SET_COMPLEXITY(EncoderEffort));
    // Only the speech modes carry the copy.
    opus_encoder_ctl(m_state.get(), OPUS_SET_SIGNAL(OPUS_SIGNAL_VOICE));
    opus_encoder_ctl(m_state.get(), OPUS_SET_INBAND_FEC(1));
    opus_encoder_ctl(m_state.get(), OPUS_SET_PACKET_LOSS_PERC(ExpectedLossPercent));
}

QByteArray Encoder::encode(std::span<const Sample> samples) {
    const int bitRate = samples.size() == FrameSize ? BitRate : ShortBitRate;
    opus_encoder_ctl(m_state.get(), OPUS_SET_BITRATE(bitRate));
    const int wanted = static_cast<int>(bitRate / 8 * std::ssize(samples) / SampleRate);
    QByteArray packet(wanted, '\0');
    std::uint8_t* bytes = mutableBytes(packet).data();
    const int size =
        opus_encode(m_state.get(), samples.data(), static_cast<int>(samples.size()), bytes, wanted);
    if (size > 0 && size < wanted)
        opus_packet_pad(bytes, size, wanted);
    return packet;
}

int Encoder::lookahead() const {
    opus_int32 samples = 0;
    opus_encoder_ctl(m_state.get(), OPUS_GET_LOOKAHEAD(&samples));
    return samples;
}

Decoder::Decoder() : m_state(opus_decoder_create(SampleRate, 1, nullptr), opus_decoder_destroy) {
    Q_CHECK_PTR(m_state.get());
}

void Decoder::decode(ByteView packet, std::span<Sample> samples) {
    run(packet, samples, false);
}

void Decoder::recover(ByteView nextPacket, std::span<Sample> samples) {
    run(nextPacket, samples, true);
}

void Decoder::run(ByteView packet, std::span<Sample> samples, bool fromCopy) {
    const int size = static_cast<int>(samples.size());
    if (opus_decode(m_state.get(), unsignedData(packet), static_cast<opus_int32>(packet.size()),
                    samples.data(), size, fromCopy ? 1 : 0) != size)
        conceal(samples);
}

void Decoder::conceal(std::span<Sample> samples) {
    const int size = static_cast<int>(samples.size());
    if (opus_decode(m_state.get(), nullptr, 0, samples.data(), size, 0) != size)
        std::ranges::fill(samples, 0);
}

void Decoder::reset() {
    opus_decoder_ctl(m_state.get(), OPUS_RESET_STATE);
}

} // namespace sotto::voice
