#pragma once

#include "profiling/footage/footage.h"
#include "profiling/relay/sotto_subject.h"
#include "profiling/speech/sound.h"
#include "profiling/video/narrow_link.h"

namespace sotto::bench {

/// One person speaks and sends the footage through a real server, and another watches it at the highest
/// grade.
struct Screening {
    NarrowLink::Quality sendersLink;
    NarrowLink::Quality viewersLink;
    /// After the warm-up.
    std::chrono::seconds duration{};
    /// Runs a third of the way through.
    std::function<void(NarrowLink& senders, NarrowLink& viewers)> change;
    bool comparesPictures = false;
};

/// All of it is from after the warm-up. Times are in milliseconds.
struct ScreeningResult {
    /// For each frame that was shown: from when it was taken until it had been decoded and turned into RGB.
    std::vector<double> delays;
    /// For those during speech: by how much the picture and the sound were apart.
    std::vector<double> skews;
    /// The longest time for which one picture stood.
    double longestFreeze = 0;
    double psnr = 0;
    double bitRate = 0;
    QSize lastSize;
    /// Of the worst sentence, aligned in stretches of 300 ms, since the jitter buffer changes its delay.
    double worstStoi = 1;
};

ScreeningResult screen(const crypto::Provider& crypto, const SottoSubject& server,
                       const std::shared_ptr<const Footage>& footage, const std::vector<Sound>& sentences,
                       const Screening& screening);

} // namespace sotto::bench
