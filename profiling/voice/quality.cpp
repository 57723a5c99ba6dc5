#include "profiling/speech/simulated_call.h"
#include "profiling/speech/stoi.h"
#include "profiling/voice/parts.h"

#include <cmath>
#include <numeric>

namespace sotto::bench {
namespace {

constexpr auto LongestLag = 500ms;
constexpr unsigned LossySeeds = 3;
constexpr auto EchoDelay = 80ms;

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

double energyOf(const voice::Block& block) {
    return std::inner_product(block.begin(), block.end(), block.begin(), 0.0);
}

/// The listener's loudspeaker goes into their microphone at half its amplitude. Gives how much weaker than
/// that the echo comes back to the speaker, after the first two seconds.
double echoAttenuationDb(const VoiceRun& run, SoundView speech) {
    SimulatedCall call(run.crypto, {});
    Sound played;
    double echo = 0;
    double returned = 1;
    for (std::ptrdiff_t number = 0; played.size() < speech.size(); ++number) {
        voice::Block room = blockOf(played, number - EchoDelay / voice::BlockTime);
        for (voice::Sample& sample : room)
            sample /= 2;
        const auto blocks = call.step({voice::Capture{blockOf(speech, number)}, voice::Capture{room}});
        played.insert(played.end(), blocks[1].begin(), blocks[1].end());
        if (played.size() > samplesIn(2s)) {
            echo += energyOf(room);
            returned += energyOf(blocks[0]);
        }
    }
    return 10 * std::log10(echo / returned);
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
        lossy.push_back(over({0.1, 30ms}, seed));
    const Intelligibility worst = std::ranges::min(lossy, {}, &Intelligibility::score);
    run.report.figure(u"voice.stoi_lossy"_s, worst.score, u"STOI"_s,
                      u"10% loss, ±30 ms of jitter, the worst of three seeds"_s);
    run.report.figure(u"voice.lossy_delay_ms"_s,
                      worst.meanLagMs + static_cast<double>(voice::BlockTime.count()), u"ms"_s,
                      u"on that link, whose own mean delay is 30 ms"_s);
    run.report.figure(u"voice.stoi_double_talk"_s,
                      judge(run.sentences, heardWhileSpeaking(run, speech)).score, u"STOI"_s,
                      u"both speak at once, with headsets"_s);
    run.report.figure(u"voice.echo_attenuation_db"_s, echoAttenuationDb(run, speech), u"dB"_s,
                      u"of a loudspeaker heard 80 ms late"_s);
}

} // namespace sotto::bench
