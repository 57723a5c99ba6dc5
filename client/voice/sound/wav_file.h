#pragma once

#include "client/voice/sound/samples.h"
#include "common/base/result.h"

#include <QFile>
#include <QSaveFile>

#include <memory>
#include <vector>

struct sf_private_tag;
struct SpeexResamplerState_;

namespace sotto::voice {

using SoundFile = std::unique_ptr<sf_private_tag, int (*)(sf_private_tag*)>;

/// Reads a sound file of any sample format, rate and number of channels as the blocks of a call.
class WavReader {
public:
    static constexpr int LowestRate = 4'000;
    static constexpr int HighestRate = 384'000;

    /// Fails with FileUnreadable, or with Malformed if it is no sound file; detail is then the reason.
    static Result<std::unique_ptr<WavReader>> open(const QString& path);

    /// Nothing after the end.
    std::optional<Block> read();

private:
    WavReader(std::unique_ptr<QFile> file, SoundFile sound, int rate, int channels);
    bool refill();

    std::unique_ptr<QFile> m_file;
    SoundFile m_sound;
    int m_channels;
    std::unique_ptr<SpeexResamplerState_, void (*)(SpeexResamplerState_*)> m_resampler;
    /// Mono, at the file's rate.
    std::vector<float> m_pending;
    bool m_ended = false;
};

/// Writes the blocks of a call as a WAV file, which exists only after commit().
class WavWriter {
public:
    /// This and commit() fail with FileUnwritable.
    static Result<std::unique_ptr<WavWriter>> create(const QString& path);

    void write(std::span<const Sample> samples);
    Result<> commit();

private:
    explicit WavWriter(const QString& path);
    Error failure(const QString& reason) const;

    QSaveFile m_file;
    SoundFile m_sound;
    std::optional<Error> m_failure;
};

} // namespace sotto::voice
