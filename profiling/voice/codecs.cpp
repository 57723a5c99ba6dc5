#include "client/voice/sound/codec.h"
#include "profiling/harness/timing.h"
#include "profiling/voice/parts.h"

#include <deque>

#ifdef SOTTO_SPEEX_VERSION
#include <speex/speex.h>
#endif

namespace sotto::bench {
namespace {

/// Both work on frames of 20 ms at the codec's own rate.
struct Codec {
    QString name;
    int rate = 0;
    std::function<QByteArray(std::span<voice::Sample>)> encode;
    std::function<void(const QByteArray&)> decode;
};

Codec opusCodec() {
    const auto samples = std::make_shared<voice::FrameSamples>();
    return {u"opus"_s, voice::SampleRate,
            [samples, encoder = std::make_shared<voice::Encoder>()](std::span<voice::Sample> frame) {
                std::ranges::copy(frame, samples->begin());
                return encoder->encode(*samples);
            },
            [samples, decoder = std::make_shared<voice::Decoder>()](const QByteArray& packet) {
                decoder->decode(packet, *samples);
            }};
}

#ifdef SOTTO_SPEEX_VERSION
/// In its widest band, at the constant rate nearest below that of a call.
Codec speexCodec() {
    const SpeexMode* mode = speex_lib_get_mode(SPEEX_MODEID_UWB);
    const std::shared_ptr<void> encoder(speex_encoder_init(mode), speex_encoder_destroy);
    const std::shared_ptr<void> decoder(speex_decoder_init(mode), speex_decoder_destroy);
    int bitRate = voice::Encoder::BitRate;
    speex_encoder_ctl(encoder.get(), SPEEX_SET_BITRATE, &bitRate);
    return {u"speex"_s, 32'000,
            [encoder](std::span<voice::Sample> frame) {
                QByteArray packet(2 * voice::Encoder::PacketSize, '\0');
                SpeexBits bits;
                speex_bits_init_buffer(&bits, packet.data(), static_cast<int>(packet.size()));
                speex_encode_int(encoder.get(), frame.data(), &bits);
                speex_bits_insert_terminator(&bits);
                return packet.first(speex_bits_nbytes(&bits));
            },
            [decoder](QByteArray packet) {
                voice::FrameSamples samples{};
                SpeexBits bits;
                speex_bits_set_bit_buffer(&bits, packet.data(), static_cast<int>(packet.size()));
                ensure(speex_decode_int(decoder.get(), &bits, samples.data()) == 0,
                       "Speex refused its own packet.");
            }};
}
#endif

/// A codec with the speech as its frames and as its packets.
struct Rehearsal {
    Rehearsal(Codec chosen, SoundView speech) : codec(std::move(chosen)) {
        const std::vector<float> wave = resampled(speech, codec.rate);
        const std::size_t size = static_cast<std::size_t>(codec.rate) * voice::FrameSize / voice::SampleRate;
        for (std::size_t start = 0; start + size <= wave.size(); start += size) {
            std::ranges::transform(std::span(wave).subspan(start, size), frames.emplace_back(size).begin(),
                                   voice::toSample);
            packets.push_back(encode());
        }
    }

    QByteArray encode() {
        // Speex may overwrite its input.
        Sound frame = frames[encoded++ % frames.size()];
        return codec.encode(frame);
    }

    void decode() { codec.decode(packets[decoded++ % packets.size()]); }

    Codec codec;
    std::vector<Sound> frames;
    std::vector<QByteArray> packets;
    std::size_t encoded = 0;
    std::size_t decoded = 0;
};

} // namespace

void measureCodecs(const VoiceRun& run) {
    run.report.heading(u"Codecs, for a frame of 20 ms"_s);
    std::deque<Rehearsal> rehearsals;
    rehearsals.emplace_back(opusCodec(), run.sentences.front());
#ifdef SOTTO_SPEEX_VERSION
    rehearsals.emplace_back(speexCodec(), run.sentences.front());
#else
    run.report.note(u"Speex is left out: this build did not find it. scripts/setup installs it."_s);
#endif

    NamedOperations operations;
    for (Rehearsal& rehearsal : rehearsals) {
        const QString prefix = u"voice.codec.%1."_s.arg(rehearsal.codec.name);
        const auto bytes =
            static_cast<double>(std::ranges::max(rehearsal.packets, {}, &QByteArray::size).size());
        run.report.figure(prefix + "bytes"_L1, bytes, u"bytes"_s);
        run.report.figure(prefix + "compression"_L1,
                          static_cast<double>(std::span(rehearsal.frames.front()).size_bytes()) / bytes,
                          u"x"_s, u"from 16 bits at %1 kHz"_s.arg(rehearsal.codec.rate / 1000));
        operations.emplace_back(prefix + "encode"_L1, [&rehearsal] { rehearsal.encode(); });
        operations.emplace_back(prefix + "decode"_L1, [&rehearsal] { rehearsal.decode(); });
    }
    reportMicroseconds(run.report, operations, VoiceTimingBudget);
}

} // namespace sotto::bench
