#include "profiling/video/screening.h"

#include "client/voice/video/film.h"
#include "profiling/harness/suite.h"
#include "profiling/harness/timing.h"
#include "profiling/speech/stoi.h"
#include "profiling/voice/live_end.h"

#include <cmath>
#include <numeric>

namespace sotto::bench {
namespace {

using voice::MediaTime;

constexpr auto WarmUp = 4s;
constexpr std::size_t StretchMs = 300;
constexpr std::size_t LongestSoundLagMs = 800;

struct Sighting {
    int number = 0;
    MediaTime time{};
    double squaredError = 0;
};

double inMs(std::chrono::nanoseconds time) {
    return std::chrono::duration<double, std::milli>(time).count();
}

/// One value for each millisecond.
std::vector<double> levelsOf(SoundView sound) {
    std::vector<double> levels;
    for (; sound.size() >= samplesIn(1ms); sound = sound.subspan(samplesIn(1ms))) {
        const SoundView part = sound.first(samplesIn(1ms));
        levels.push_back(std::sqrt(std::inner_product(part.begin(), part.end(), part.begin(), 1.0)));
    }
    return levels;
}

/// The lag at which the levels have the most similar shape.
std::size_t lagOfStretch(std::span<const double> spoken, std::span<const double> heard) {
    const auto count = static_cast<double>(spoken.size());
    const double spokenMean = std::accumulate(spoken.begin(), spoken.end(), 0.0) / count;
    std::pair<double, std::size_t> best;
    for (std::size_t lag = 0; lag < LongestSoundLagMs && lag + spoken.size() <= heard.size(); ++lag) {
        const auto other = heard.subspan(lag, spoken.size());
        const double sum = std::accumulate(other.begin(), other.end(), 0.0);
        const double spread =
            std::inner_product(other.begin(), other.end(), other.begin(), 1.0) - sum * sum / count;
        const double match =
            std::inner_product(other.begin(), other.end(), spoken.begin(), 0.0) - spokenMean * sum;
        best = std::max(best, std::pair(match / std::sqrt(spread), lag));
    }
    return best.second;
}

/// Gives the sound's delay for each stretch that has speech, and fills in the result's STOI.
std::map<std::size_t, double> judgeSound(const std::vector<Sound>& script, const TapeDevice& mouth,
                                         const TapeDevice& ear, ScreeningResult& result) {
    const Sound speech = joined(script);
    // The ear began first, so both then count from the mouth's beginning.
    const SoundView heard =
        SoundView(ear.output)
            .subspan(static_cast<std::size_t>(inMs(mouth.began - ear.began) * samplesIn(1ms)));
    const std::vector<double> spokenLevels = levelsOf(speech);
    const std::vector<double> heardLevels = levelsOf(heard);
    std::map<std::size_t, double> delays;
    Sound aligned;
    for (std::size_t start = 0, lag = 0; start + StretchMs <= spokenLevels.size() &&
                                         start + StretchMs + LongestSoundLagMs <= heardLevels.size();
         start += StretchMs) {
        if (voice::loudnessOf(SoundView(speech).subspan(aligned.size(), StretchMs * samplesIn(1ms))) >
            voice::SpeechLoudness + 10) {
            lag = lagOfStretch(std::span(spokenLevels).subspan(start, StretchMs),
                               std::span(heardLevels).subspan(start));
            // A block is handed over when its time has passed.
            delays[start / StretchMs] = static_cast<double>(lag) + inMs(voice::BlockTime);
        }
        std::ranges::copy(heard.subspan((start + lag) * samplesIn(1ms), StretchMs * samplesIn(1ms)),
                          std::back_inserter(aligned));
    }
    std::size_t start = 0;
    for (const Sound& sentence : script) {
        if (start + sentence.size() <= aligned.size() && start + sentence.size() > samplesIn(WarmUp))
            result.worstStoi = std::min(result.worstStoi,
                                        stoi(sentence, SoundView(aligned).subspan(start, sentence.size())));
        start += sentence.size();
    }
    return delays;
}

} // namespace

ScreeningResult screen(const crypto::Provider& crypto, const SottoSubject& server,
                       const std::shared_ptr<const Footage>& footage, const std::vector<Sound>& sentences,
                       const Screening& screening) {
    std::vector<Sound> script;
    for (std::size_t length = 0; length < samplesIn(WarmUp + screening.duration);
         length += script.back().size())
        script.push_back(sentences[script.size() % sentences.size()]);
    const auto mouth = std::make_shared<TapeDevice>(joined(script));
    const auto ear = std::make_shared<TapeDevice>(Sound());
    ScreeningResult result;
    std::vector<Sighting> sightings;
    std::vector<std::uint8_t> pixels;
    const auto viewersDesk = std::make_shared<voice::VideoDesk>([&](const voice::Showing& showing) {
        if (showing.picture.isNull())
            return;
        const voice::Picture picture = showing.picture.scaled(showing.fullSize);
        pixels.resize(4 * picture.bytes().size());
        picture.toRgb(pixels.data(), qsizetype{4} * picture.size().width());
        Sighting& seen = sightings.emplace_back(Sighting{stampOf(picture), voice::mediaNow()});
        if (screening.comparesPictures)
            seen.squaredError =
                squaredError(picture, stampedFrame(*footage, seen.number).scaled(picture.size()));
        result.lastSize = showing.picture.size();
    });
    MediaTime start{};
    MediaTime end{};
    {
        const auto call = crypto.randomId<protocol::CallId>();
        const auto sendersDesk = std::make_shared<voice::VideoDesk>();
        NarrowLink viewersLink(server.port(), screening.viewersLink);
        NarrowLink sendersLink(server.port(), screening.sendersLink);
        LiveEnd viewer(crypto, server.connect(0), call, ear,
                       {.desk = viewersDesk, .port = viewersLink.port()});
        LiveEnd sender(crypto, server.connect(1), call, mouth,
                       {.desk = sendersDesk, .port = sendersLink.port()});
        viewer.listenTo(sender.key);
        sender.listenTo(viewer.key);
        viewersDesk->lookAt({{{sender.key->source}, protocol::VideoGrades - 1}});
        start = voice::mediaNow();
        const voice::Film film(sendersDesk, voice::VideoKind::Camera, FootageCamera::factory(footage, start),
                               {});
        std::this_thread::sleep_for(WarmUp);
        const qint64 before = sendersLink.videoBytesSent();
        std::this_thread::sleep_for(MediaTime(screening.duration) / 3);
        if (screening.change)
            screening.change(sendersLink, viewersLink);
        std::this_thread::sleep_for(MediaTime(screening.duration) * 2 / 3);
        end = voice::mediaNow();
        result.bitRate =
            8e3 * static_cast<double>(sendersLink.videoBytesSent() - before) / inMs(screening.duration);
        ensure(viewer.report().overUdp && sender.report().overUdp, "The call fell back to TLS.");
    }

    const std::map<std::size_t, double> soundDelays = judgeSound(script, *mouth, *ear, result);
    MediaTime previous = start + WarmUp;
    double errors = 0;
    for (const Sighting& seen : sightings) {
        if (seen.time < start + WarmUp || seen.time > end)
            continue;
        const MediaTime taken = start + FootageCamera::timeOf(seen.number);
        result.delays.push_back(inMs(seen.time - taken));
        result.longestFreeze =
            std::max(result.longestFreeze, inMs(seen.time - std::exchange(previous, seen.time)));
        errors += seen.squaredError;
        const auto sound = soundDelays.find(
            static_cast<std::size_t>(inMs(taken - mouth->began.time_since_epoch())) / StretchMs);
        if (sound != soundDelays.end())
            result.skews.push_back(std::abs(result.delays.back() - sound->second));
    }
    ensure(!result.skews.empty(), "No picture arrived, or no sound.");
    result.longestFreeze = std::max(result.longestFreeze, inMs(end - previous));
    result.psnr = psnrOf(errors / static_cast<double>(result.delays.size()));
    return result;
}

} // namespace sotto::bench
