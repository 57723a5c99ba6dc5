#pragma once

#include "client/voice/sound/audio_device.h"
#include "client/voice/sound/wav_file.h"

#include <atomic>

namespace sotto::voice {

/// Files as microphone and loudspeaker, in real time. Either may be null.
class FileDevice final : public AudioDevice {
public:
    FileDevice(std::unique_ptr<WavReader> input, std::unique_ptr<WavWriter> output, qint64 blocks)
        : m_input(std::move(input)), m_output(std::move(output)), m_length(blocks) {}

    // Safe from any thread.

    /// Until this, neither file is touched.
    void start() { m_started = true; }
    /// The output has its length.
    bool isFinished() const { return m_done == m_length; }
    std::chrono::milliseconds elapsed() const { return m_done.load() * BlockTime; }

    /// For when the media thread has ended.
    Result<> commit() { return m_output ? m_output->commit() : Result<>(); }

    std::optional<Capture> capture() override;
    void play(const Block& block) override;

private:
    bool isRunning() const { return m_started && !isFinished(); }

    std::unique_ptr<WavReader> m_input;
    std::unique_ptr<WavWriter> m_output;
    const qint64 m_length;
    BlockClock m_clock;
    std::atomic<bool> m_started = false;
    std::atomic<qint64> m_done = 0;
};

} // namespace sotto::voice
