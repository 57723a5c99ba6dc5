#pragma once

#include "client/voice/sound/samples.h"
#include "common/base/bytes.h"

#include <memory>

struct OpusDecoder;
struct OpusEncoder;

namespace sotto::voice {

/// Opus at a constant rate, because the sizes of packets at a variable one give the words away. Each packet
/// also holds a coarse copy of the frame before it.
class Encoder {
public:
    static constexpr int BitRate = 40'000;
    /// Short frames spend more on their copies, and need this to sound as good.
    static constexpr int ShortBitRate = 64'000;
    static constexpr qsizetype PacketSize = BitRate / 8 * FrameSize / SampleRate;

    Encoder();

    /// Takes a frame, which always gives PacketSize bytes, or one block.
    QByteArray encode(std::span<const Sample> samples);
    /// By how many samples the decoded sound lags.
    int lookahead() const;

private:
    std::unique_ptr<OpusEncoder, void (*)(OpusEncoder*)> m_state;
};

/// A packet that is not Opus of the given length is concealed like a lost one.
class Decoder {
public:
    Decoder();

    void decode(ByteView packet, std::span<Sample> samples);
    /// Gives the frame before `nextPacket`, from the copy in it.
    void recover(ByteView nextPacket, std::span<Sample> samples);
    /// Continues the sound so far, for a block or a frame.
    void conceal(std::span<Sample> samples);
    /// For when frames were left out.
    void reset();

private:
    void run(ByteView packet, std::span<Sample> samples, bool fromCopy);

    std::unique_ptr<OpusDecoder, void (*)(OpusDecoder*)> m_state;
};

} // namespace sotto::voice
