#include "common/protocol/voice_hop.h"
#include "profiling/harness/timing.h"
#include "profiling/relay/sotto_subject.h"
#include "profiling/speech/simulated_call.h"
#include "profiling/voice/live_end.h"
#include "profiling/voice/parts.h"

#include <thread>

namespace sotto::bench {
namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;

/// Each has its own phase between the two ends' clocks, which moves the delay by up to a block.
constexpr int DelayTrials = 3;
/// Silence while the call is set up.
constexpr auto LeadIn = 500ms;

Milliseconds timeOf(std::size_t samples) {
    return Milliseconds(static_cast<double>(samples) / samplesIn(1ms));
}

/// From when a sample is spoken to when the other end's loudspeaker can start on it.
double delayTrial(const VoiceRun& run, const SottoSubject& server, int trial) {
    Sound speech = joined(run.sentences);
    speech.resize(samplesIn(run.duration));
    speech.insert(speech.begin(), samplesIn(LeadIn), 0);
    const auto mouth = std::make_shared<TapeDevice>(speech);
    const auto ear = std::make_shared<TapeDevice>(Sound());
    {
        const auto call = run.crypto.randomId<protocol::CallId>();
        LiveEnd listener(run.crypto, server.connect(0), call, ear, {});
        std::this_thread::sleep_for(voice::BlockTime * trial / DelayTrials);
        LiveEnd speaker(run.crypto, server.connect(1), call, mouth, {});
        listener.listenTo(speaker.key);
        std::this_thread::sleep_for(run.duration + 2 * LeadIn);
    }

    // When the output's first sample would have played, had all of it run as evenly as its median block.
    std::vector<double> origins;
    origins.reserve(ear->playTimes.size());
    for (const SteadyClock::time_point played : ear->playTimes)
        origins.push_back(
            (Milliseconds(played - mouth->began) - timeOf(origins.size() * voice::BlockSize)).count());
    const double origin = median(origins);
    const auto skipped = static_cast<std::size_t>(std::max(-origin, 0.0) * samplesIn(1ms));
    const SoundView heard = SoundView(ear->output).subspan(std::min(skipped, ear->output.size()));
    ensure(!heard.empty() && voice::loudnessOf(heard) > voice::SpeechLoudness, "The speech did not arrive.");
    return origin + timeOf(skipped + lagOf(speech, heard, 1s)).count();
}

/// How far the cleaner's output lags its input.
double cleaningDelay(SoundView speech) {
    voice::Cleaner cleaner;
    Sound cleaned;
    for (std::ptrdiff_t number = 0; cleaned.size() < speech.size(); ++number)
        std::ranges::copy(cleaner.clean(blockOf(speech, number), {}), std::back_inserter(cleaned));
    return timeOf(lagOf(speech, cleaned, 100ms)).count();
}

void timeStages(const VoiceRun& run) {
    const Sound speech = joined(run.sentences);
    const std::ptrdiff_t blocks = std::ssize(speech) / voice::BlockSize;
    const auto key = randomVoiceKey(run.crypto, {}, 1);
    voice::Cleaner cleaner;
    e2ee::SFrameKey sealer = key->expand(run.crypto);
    e2ee::SFrameKey opener = key->expand(run.crypto);
    protocol::Hop client(run.crypto, {}, protocol::Hop::End::Client);
    protocol::Hop server(run.crypto, {}, protocol::Hop::End::Server);
    const QByteArray packet =
        voice::VoicePacket{false, 0, QByteArray(voice::Encoder::PacketSize, 'x')}.encode();
    std::ptrdiff_t number = 0;
    std::uint64_t counter = 0;

    const auto clean = [&] {
        for (int part = 0; part < voice::BlocksPerFrame; ++part, ++number)
            cleaner.clean(blockOf(speech, number % blocks), blockOf(speech, (number + blocks / 2) % blocks));
    };
    const auto seal = [&] { valueOf(opener.open(valueOf(sealer.seal(counter++, packet)))); };
    const auto hop = [&] { valueOf(server.open(client.seal(protocol::DatagramKind::Frame, packet))); };
    reportMicroseconds(
        run.report,
        {{u"voice.work.cleaning"_s, clean}, {u"voice.work.sframe"_s, seal}, {u"voice.work.hop"_s, hop}},
        VoiceTimingBudget);
}

} // namespace

void measureDelay(const VoiceRun& run) {
    run.report.heading(u"Delay from capture to playback, through a real server on loopback"_s);
    const Population population(run.crypto, 2, 2);
    const SottoSubject server(population, usableCores().back());
    std::vector<double> trials(DelayTrials);
    for (int trial = 0; trial < DelayTrials; ++trial)
        trials[trial] = delayTrial(run, server, trial);
    double rest = std::ranges::max(trials);
    run.report.figure(u"voice.delay_ms"_s, rest, u"ms"_s, u"the longest of three calls"_s);

    for (const auto& [stage, delay] : {std::pair(u"framing"_s, timeOf(voice::BlockSize).count()),
                                       std::pair(u"cleaning"_s, cleaningDelay(run.sentences.front())),
                                       std::pair(u"codec"_s, timeOf(voice::Encoder().lookahead()).count())}) {
        run.report.figure(u"voice.delay.%1_ms"_s.arg(stage), delay, u"ms"_s);
        rest -= delay;
    }
    run.report.figure(u"voice.delay.buffer_ms"_s, rest, u"ms"_s,
                      u"the rest: work, network and jitter buffer"_s);
    run.report.heading(u"Work for one frame, at both ends together"_s);
    timeStages(run);
}

} // namespace sotto::bench
