#pragma once

#include "profiling/harness/suite.h"
#include "profiling/video/screening.h"

namespace sotto::bench {

struct VideoRun {
    const crypto::Provider& crypto;
    Report& report;
    /// With nine members.
    const SottoSubject& server;
    /// Of 720 lines.
    std::shared_ptr<const Footage> footage;
    std::vector<Sound> sentences;
    std::chrono::seconds duration;
};

void measureClearPath(const VideoRun& run);
void measureLossyPath(const VideoRun& run);
void measureNarrowingPath(const VideoRun& run);
void measureGridLoad(const VideoRun& run);
void measureSharedScreen(const VideoRun& run);

} // namespace sotto::bench
