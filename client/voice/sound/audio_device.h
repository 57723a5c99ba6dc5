#pragma once

#include "client/voice/sound/samples.h"

#include <QElapsedTimer>

#include <functional>
#include <memory>
#include <optional>

namespace sotto::voice {

struct Capture {
    Block samples{};
    /// None of it leaves this machine, and the others are told so.
    bool muted = false;
};

/// A microphone and a loudspeaker. It is the clock of a call: each block that capture() gives is answered by
/// one play(), which keeps the echo a constant number of blocks away. Both run on the media thread.
class AudioDevice {
public:
    virtual ~AudioDevice() = default;

    /// The next block, if it is due. Without a microphone, muted silence must come at the same pace.
    virtual std::optional<Capture> capture() = 0;
    virtual void play(const Block& block) = 0;
};

/// Runs on the media thread, which also lets go of the device.
using DeviceFactory = std::function<std::shared_ptr<AudioDevice>()>;

/// The pace of a device that has no sound card to take it from. It starts at the first call.
class BlockClock {
public:
    /// True once for each block whose time has passed.
    bool takeDue() {
        if (!m_elapsed.isValid())
            m_elapsed.start();
        const qint64 due = std::chrono::milliseconds(m_elapsed.elapsed()) / BlockTime;
        m_taken = std::max(m_taken, due - LongestCatchUp / BlockTime);
        if (m_taken == due)
            return false;
        ++m_taken;
        return true;
    }

private:
    /// After a longer standstill the rest is skipped.
    static constexpr auto LongestCatchUp = 2s;

    QElapsedTimer m_elapsed;
    qint64 m_taken = 0;
};

} // namespace sotto::voice
