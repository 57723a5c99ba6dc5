#include "profiling/harness/timing.h"
#include "profiling/video/video_parts.h"

namespace sotto::bench {
namespace {

/// Once with the sender behind the link, and once with the viewer.
std::vector<ScreeningResult> screenBehind(const VideoRun& run, const NarrowLink::Quality& link,
                                          std::optional<int> laterBitRate) {
    std::vector<ScreeningResult> results;
    for (const bool isSenders : {true, false}) {
        Screening screening{.duration = run.duration};
        (isSenders ? screening.sendersLink : screening.viewersLink) = link;
        screening.change = [&](NarrowLink& senders, NarrowLink& viewers) {
            (isSenders ? senders : viewers).setBitRate(laterBitRate.value_or(link.bitRate));
        };
        const ScreeningResult& result =
            results.emplace_back(screen(run.crypto, run.server, run.footage, run.sentences, screening));
        run.report.note(
            u"The %1's link: %2 frames a second, %3 ms late at the median, of %4 lines at the end; a freeze of %5 ms; STOI %6."_s
                .arg(isSenders ? u"sender"_s : u"viewer"_s,
                     readable(static_cast<double>(result.delays.size()) /
                              static_cast<double>(run.duration.count())),
                     readable(median(result.delays)), QString::number(result.lastSize.height()),
                     readable(result.longestFreeze), readable(result.worstStoi)));
    }
    return results;
}

double worstSkew(const std::vector<ScreeningResult>& results) {
    return std::max(percentile(results[0].skews, 0.95), percentile(results[1].skews, 0.95));
}

} // namespace

void measureClearPath(const VideoRun& run) {
    run.report.heading(u"720 lines at 30 frames, through a real server on loopback"_s);
    const ScreeningResult result = screen(run.crypto, run.server, run.footage, run.sentences,
                                          {.duration = run.duration, .comparesPictures = true});
    run.report.figure(u"video.delay_ms"_s, percentile(result.delays, 0.95), u"ms"_s,
                      u"from capture to RGB, for 95% of the frames"_s);
    run.report.figure(u"video.psnr_db"_s, result.psnr, u"dB"_s, u"of luma, over all frames"_s);
    run.report.figure(u"video.kbit_per_s"_s, result.bitRate / 1000, u"kbit/s"_s, u"with all headers"_s);
    run.report.figure(u"video.frames_per_s"_s,
                      static_cast<double>(result.delays.size()) / static_cast<double>(run.duration.count()),
                      u"/s"_s);
    run.report.figure(u"video.skew_ms"_s, percentile(result.skews, 0.95), u"ms"_s,
                      u"between sound and picture, for 95%"_s);
}

void measureLossyPath(const VideoRun& run) {
    run.report.heading(u"A link that loses 5% each way, with 100 ms of round trip"_s);
    const auto results = screenBehind(run, {100ms, 0.05}, std::nullopt);
    run.report.figure(u"video.longest_freeze_ms"_s,
                      std::max(results[0].longestFreeze, results[1].longestFreeze), u"ms"_s);
    run.report.figure(u"video.lossy_skew_ms"_s, worstSkew(results), u"ms"_s, u"for 95%"_s);
}

void measureNarrowingPath(const VideoRun& run) {
    run.report.heading(u"A link with 40 ms of round trip that drops from 3 to 0.5 Mbit/s"_s);
    const auto results = screenBehind(run, {40ms, 0, 3'000'000}, 500'000);
    run.report.figure(u"video.drop_freeze_ms"_s, std::max(results[0].longestFreeze, results[1].longestFreeze),
                      u"ms"_s);
    run.report.figure(u"video.drop_stoi"_s, std::min(results[0].worstStoi, results[1].worstStoi), u"STOI"_s,
                      u"of the worst sentence"_s);
    run.report.figure(u"video.drop_skew_ms"_s, worstSkew(results), u"ms"_s, u"for 95%"_s);
}

} // namespace sotto::bench
