#include "profiling/speech/echo.h"
#include "profiling/speech/simulated_call.h"
#include "profiling/speech/stoi.h"
#include "profiling/voice/parts.h"

namespace sotto::bench {
namespace {

constexpr auto LongestLag = 500ms;
constexpr unsigned LossySeeds = 3;
constexpr double ClockDrift = 100e-6;

struct Intelligibility {
    double score = 0;
    double meanLagMs = 0;
};

/// Each sentence is aligned by itself, since the jitter buffer changes its delay in the pauses.
Intelligibility judge(const std::vector<Sound>& sentences, SoundView heard) {
    Sound aligned;
    std::size_t lags = 0;
    for (const Sound& sentence : sentences) {
        const SoundView rest = heard.subspan(aligned.size());
        const std::size_t lag = lagOf(sentence, rest, LongestLag);
        std::ranges::copy(rest.subspan(lag, sentence.size()), std::back_inserter(aligned));
        lags += lag;
    }
    return {stoi(joined(sentences), aligned),
            static_cast<double>(lags) / static_cast<double>(sentences.size() * samplesIn(1ms))};
}

/// Both ends speak all the time, which is when an echo suppressor does the most harm.
Sound heardWhileSpeaking(const VoiceRun& run, SoundView speech) {
    const Sound reply = joined({run.sentences.rbegin(), run.sentences.rend()});
    SimulatedCall call(run.crypto, {});
    Sound heard;
    for (std::ptrdiff_t number = 0; heard.size() < speech.size() + samplesIn(1s); ++number) {
        const auto blocks =
            call.step({voice::Capture{blockOf(speech, number)}, voice::Capture{blockOf(reply, number)}});
        heard.insert(heard.end(), blocks[1].begin(), blocks[1].end());
    }
    return heard;
}

} // namespace

void measureQuality(const VoiceRun& run) {
    run.report.heading(u"Intelligibility, through two whole pipelines and a simulated link"_s);
    const Sound speech = joined(run.sentences);
    const auto over = [&](const LinkQuality& quality, unsigned seed) {
        return judge(run.sentences, SimulatedCall(run.crypto, quality, seed).convey(speech));
    };
    run.report.figure(u"voice.stoi"_s, over({}, 1).score, u"STOI"_s);

    std::vector<Intelligibility> lossy;
    for (unsigned seed = 1; seed <= LossySeeds; ++seed)
        for (const bool hasLongFrames : {false, true})
            lossy.push_back(over({0.1, 30ms, hasLongFrames}, seed));
    const Intelligibility worst = std::ranges::min(lossy, {}, &Intelligibility::score);
    run.report.figure(u"voice.stoi_lossy"_s, worst.score, u"STOI"_s,
                      u"10% loss, ±30 ms of jitter, the worst of three seeds and both lengths of frames"_s);
    run.report.figure(u"voice.lossy_delay_ms"_s,
                      worst.meanLagMs + static_cast<double>(voice::BlockTime.count()), u"ms"_s,
                      u"on that link, whose own mean delay is 30 ms"_s);
    run.report.figure(u"voice.stoi_double_talk"_s,
                      judge(run.sentences, heardWhileSpeaking(run, speech)).score, u"STOI"_s,
                      u"both speak at once, with headsets"_s);
    run.report.figure(u"voice.echo_attenuation_db"_s, speakIntoRoom(run.crypto, speech, 0).attenuationDb(),
                      u"dB"_s, u"of a loudspeaker heard 80 ms late"_s);
    run.report.figure(u"voice.echo_drift_db"_s,
                      std::min(speakIntoRoom(run.crypto, speech, ClockDrift).attenuationDb(),
                               speakIntoRoom(run.crypto, speech, -ClockDrift).attenuationDb()),
                      u"dB"_s, u"the same with clocks 100 ppm apart, the worse way"_s);
    const Sound other = joined({run.sentences.rbegin(), run.sentences.rend()});
    run.report.figure(
        u"voice.stoi_over_echo"_s,
        judge(run.sentences, speakIntoRoom(run.crypto, other, ClockDrift, speech).returned).score, u"STOI"_s,
        u"of someone in that room who speaks at the same time"_s);
}

} // namespace sotto::bench
