#pragma once

#include "client/voice/media/engine.h"
#include "profiling/relay/raw_client.h"
#include "profiling/speech/sound.h"

#include <atomic>

namespace sotto::bench {

using SteadyClock = std::chrono::steady_clock;

/// A device that plays a sound into a call in real time, and notes what comes out and when. Read the results
/// once its engine has gone.
class TapeDevice final : public voice::AudioDevice {
public:
    explicit TapeDevice(Sound input) : m_input(std::move(input)) {}

    std::optional<voice::Capture> capture() override;
    void play(const voice::Block& block) override;

    /// When the first sample of the input was spoken.
    SteadyClock::time_point began;
    Sound output;
    /// When each block of the output was handed over.
    std::vector<SteadyClock::time_point> playTimes;
    /// Of the media thread so far. Safe from any thread.
    std::atomic<double> cpuSeconds = 0;

private:
    Sound m_input;
    voice::BlockClock m_clock;
};

/// The client's real engine in a seat of a real server, with keys that the benchmark hands out.
class LiveEnd {
public:
    struct Options {
        /// As in a call of up to four.
        bool hasShortFrames = true;
        std::shared_ptr<voice::VideoDesk> desk;
        /// Of something that stands before the server's UDP port.
        std::optional<quint16> port;
    };

    /// `connection` has logged in. Returns once the frames go by UDP.
    LiveEnd(const crypto::Provider& crypto, RawClient connection, const protocol::CallId& call,
            const voice::DeviceFactory& makeDevice, const Options& options);
    LiveEnd(const crypto::Provider& crypto, RawClient connection, const protocol::CallId& call,
            const std::shared_ptr<TapeDevice>& device, const Options& options)
        : LiveEnd(crypto, std::move(connection), call, [device] { return device; }, options) {}

    void listenTo(const std::shared_ptr<const voice::VoiceKey>& other);
    /// The last report, after running the event loop for what has come.
    const voice::MediaReport& report();

    std::shared_ptr<const voice::VoiceKey> key;

private:
    RawClient m_client;
    voice::Engine m_engine;
    voice::MediaReport m_report;
};

} // namespace sotto::bench
