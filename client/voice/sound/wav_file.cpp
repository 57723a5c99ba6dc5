#include "client/voice/sound/wav_file.h"

#include <sndfile.h>
#include <speex/speex_resampler.h>

#include <numeric>

namespace sotto::voice {
namespace {

/// Also longer than the resampler's filter, so that this much silence pushes the last sound out of it.
constexpr sf_count_t ReadAhead = 1024;

QString soundFileReason(SNDFILE* sound) {
    QString reason = QString::fromLocal8Bit(sf_strerror(sound));
    return reason.endsWith(u'.') ? reason.chopped(1) : reason;
}

} // namespace

Result<std::unique_ptr<WavReader>> WavReader::open(const QString& path) {
    auto file = std::make_unique<QFile>(path);
    if (!file->open(QIODevice::ReadOnly))
        return Error{ErrorCode::FileUnreadable, path + ": "_L1 + file->errorString()};
    SF_INFO format{};
    SoundFile sound(sf_open_fd(file->handle(), SFM_READ, &format, SF_FALSE), sf_close);
    if (!sound)
        return Error{ErrorCode::Malformed, soundFileReason(nullptr)};
    if (format.samplerate < LowestRate || format.samplerate > HighestRate)
        return Error{ErrorCode::Malformed, u"its rate is %1 Hz"_s.arg(format.samplerate)};
    return std::unique_ptr<WavReader>(
        new WavReader(std::move(file), std::move(sound), format.samplerate, format.channels));
}

WavReader::WavReader(std::unique_ptr<QFile> file, SoundFile sound, int rate, int channels)
    : m_file(std::move(file)), m_sound(std::move(sound)), m_channels(channels),
      m_resampler(speex_resampler_init(1, rate, SampleRate, SPEEX_RESAMPLER_QUALITY_DESKTOP, nullptr),
                  speex_resampler_destroy) {
    Q_CHECK_PTR(m_resampler.get());
    speex_resampler_skip_zeros(m_resampler.get());
}

bool WavReader::refill() {
    if (m_ended)
        return false;
    std::vector<float> interleaved(ReadAhead * m_channels);
    const sf_count_t count = sf_readf_float(m_sound.get(), interleaved.data(), ReadAhead);
    m_ended = count <= 0;
    m_pending.assign(m_ended ? ReadAhead : count, 0);
    for (sf_count_t index = 0; index < count; ++index) {
        const auto channels = std::span(interleaved).subspan(index * m_channels, m_channels);
        const float mean = std::reduce(channels.begin(), channels.end()) / static_cast<float>(m_channels);
        m_pending[index] = toSample(mean * 32768);
    }
    return true;
}

std::optional<Block> WavReader::read() {
    std::array<float, BlockSize> resampled{};
    spx_uint32_t filled = 0;
    while (filled < BlockSize && (!m_pending.empty() || refill())) {
        auto taken = static_cast<spx_uint32_t>(m_pending.size());
        spx_uint32_t given = BlockSize - filled;
        speex_resampler_process_float(m_resampler.get(), 0, m_pending.data(), &taken, &resampled[filled],
                                      &given);
        m_pending.erase(m_pending.begin(), m_pending.begin() + taken);
        filled += given;
    }
    if (filled == 0)
        return std::nullopt;
    Block block{};
    std::ranges::transform(resampled, block.begin(), toSample);
    return block;
}

WavWriter::WavWriter(const QString& path) : m_file(path), m_sound(nullptr, sf_close) {}

Result<std::unique_ptr<WavWriter>> WavWriter::create(const QString& path) {
    std::unique_ptr<WavWriter> writer(new WavWriter(path));
    if (!writer->m_file.open(QIODevice::WriteOnly))
        return writer->failure(writer->m_file.errorString());
    SF_INFO format{.samplerate = SampleRate, .channels = 1, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    writer->m_sound.reset(sf_open_fd(writer->m_file.handle(), SFM_WRITE, &format, SF_FALSE));
    if (!writer->m_sound)
        return writer->failure(soundFileReason(nullptr));
    return writer;
}

void WavWriter::write(std::span<const Sample> samples) {
    if (!m_failure &&
        sf_write_short(m_sound.get(), samples.data(), std::ssize(samples)) != std::ssize(samples))
        m_failure = failure(soundFileReason(m_sound.get()));
}

Result<> WavWriter::commit() {
    m_sound.reset();
    if (m_failure)
        return *m_failure;
    return m_file.commit() ? Result<>() : failure(m_file.errorString());
}

Error WavWriter::failure(const QString& reason) const {
    return {ErrorCode::FileUnwritable, m_file.fileName() + ": "_L1 + reason};
}

} // namespace sotto::voice
