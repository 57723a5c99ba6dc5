#pragma once

#include "profiling/harness/suite.h"
#include "profiling/speech/sound.h"

namespace sotto::bench {

struct VoiceRun {
    const crypto::Provider& crypto;
    Report& report;
    std::vector<Sound> sentences;
    /// How long each measurement in real time lasts.
    std::chrono::seconds duration;
};

void measureQuality(const VoiceRun& run);
void measureDelay(const VoiceRun& run);
void measureDeviceDelay(const VoiceRun& run);
void measureForwarding(const VoiceRun& run);
void measureClientLoad(const VoiceRun& run);
void measureCodecs(const VoiceRun& run);
void measureCiphers(const VoiceRun& run);

/// The time that one operation is timed for.
inline constexpr auto VoiceTimingBudget = 200ms;

} // namespace sotto::bench
