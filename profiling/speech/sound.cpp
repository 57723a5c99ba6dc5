#include "profiling/speech/sound.h"

#include "client/voice/sound/wav_file.h"
#include "profiling/harness/suite.h"

#include <QProcess>
#include <QTemporaryDir>

#include <speex/speex_resampler.h>

#include <cmath>
#include <numeric>
#include <random>

namespace sotto::bench {
namespace {

struct Utterance {
    QLatin1StringView speaker;
    QLatin1StringView text;
};

constexpr std::array Utterances{
    Utterance{"en-us"_L1, "The council will vote on the harbour budget at nine tomorrow."_L1},
    Utterance{"en-gb+f3"_L1, "Please check both figures with the ministry before we publish."_L1},
    Utterance{"en-gb"_L1, "Our photographer is stuck behind the bridge in heavy traffic."_L1},
    Utterance{"en-us+f2"_L1, "She showed me six pages of the contract, and then she left."_L1},
    Utterance{"en-us+m3"_L1, "Move the weather to page four and give the strike more room."_L1},
    Utterance{"en-gb+f4"_L1, "I have just spoken to a second witness who saw the same thing."_L1},
    Utterance{"en-gb-scotland"_L1, "Nobody at the factory would answer questions about the fire."_L1},
    Utterance{"en-us+f5"_L1, "Send me the quotes by half past three, with names and ages."_L1},
};

constexpr std::size_t EnvelopeStep = voice::SampleRate / 4000;

/// The mean magnitude over 10 ms, which smooths the pitch out, at each step.
std::vector<float> envelopeOf(SoundView sound) {
    std::vector<float> envelope;
    for (std::size_t start = 0; start + voice::BlockSize <= sound.size(); start += EnvelopeStep) {
        const SoundView window = sound.subspan(start, voice::BlockSize);
        const int sum = std::transform_reduce(window.begin(), window.end(), 0, std::plus(),
                                              [](int sample) { return std::abs(sample); });
        envelope.push_back(static_cast<float>(sum) / voice::BlockSize);
    }
    return envelope;
}

} // namespace

Sound readSound(const QString& path) {
    const auto reader = voice::WavReader::open(path);
    if (!reader)
        throw Failure(u"Cannot read the sound in %1: %2."_s.arg(path, reader.error().detail));
    Sound sound;
    while (const auto block = (*reader)->read())
        sound.insert(sound.end(), block->begin(), block->end());
    return sound;
}

std::vector<Sound> synthesizeSentences() {
    const QTemporaryDir folder;
    const QString path = folder.filePath(u"sentence.wav"_s);
    std::vector<Sound> sentences;
    for (const Utterance& utterance : Utterances) {
        ensure(QProcess::execute(u"espeak-ng"_s,
                                 {u"-v"_s, utterance.speaker, u"-w"_s, path, utterance.text}) == 0,
               "Cannot run espeak-ng, which speaks the sentences. Install it with scripts/setup.");
        sentences.push_back(readSound(path));
    }
    return sentences;
}

Sound joined(const std::vector<Sound>& sounds) {
    Sound whole;
    for (const Sound& sound : sounds)
        whole.insert(whole.end(), sound.begin(), sound.end());
    return whole;
}

Sound noise(std::size_t size, voice::Loudness loudness, unsigned seed) {
    std::mt19937 random(seed);
    std::normal_distribution<float> level(0, 32768 * std::pow(10.F, static_cast<float>(loudness - 100) / 20));
    Sound sound(size);
    std::ranges::generate(sound, [&] { return voice::toSample(level(random)); });
    return sound;
}

voice::Block blockOf(SoundView sound, std::ptrdiff_t number) {
    voice::Block block{};
    const std::ptrdiff_t start = number * voice::BlockSize;
    if (start >= 0 && start < std::ssize(sound))
        std::copy_n(sound.begin() + start, std::min(std::ssize(block), std::ssize(sound) - start),
                    block.begin());
    return block;
}

std::size_t lagOf(SoundView spoken, SoundView heard, std::chrono::milliseconds longest) {
    const std::vector<float> from = envelopeOf(spoken);
    const std::size_t lags = samplesIn(longest) / EnvelopeStep;
    std::vector<float> to =
        envelopeOf(heard.first(std::min(heard.size(), spoken.size() + samplesIn(longest))));
    to.resize(from.size() + lags);
    std::vector<double> match(lags);
    for (std::size_t lag = 0; lag < lags; ++lag)
        match[lag] = std::transform_reduce(from.begin(), from.end(), &to[lag], 0.0);
    return (std::ranges::max_element(match) - match.begin()) * EnvelopeStep;
}

std::vector<float> resampled(SoundView sound, int rate) {
    const std::unique_ptr<SpeexResamplerState, void (*)(SpeexResamplerState*)> resampler(
        speex_resampler_init(1, voice::SampleRate, rate, SPEEX_RESAMPLER_QUALITY_MAX, nullptr),
        speex_resampler_destroy);
    speex_resampler_skip_zeros(resampler.get());
    const std::vector<float> input(sound.begin(), sound.end());
    std::vector<float> output(sound.size() * rate / voice::SampleRate);
    auto taken = static_cast<spx_uint32_t>(input.size());
    auto given = static_cast<spx_uint32_t>(output.size());
    speex_resampler_process_float(resampler.get(), 0, input.data(), &taken, output.data(), &given);
    return output;
}

} // namespace sotto::bench
