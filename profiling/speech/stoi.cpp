#include "profiling/speech/stoi.h"

#include "profiling/harness/suite.h"

#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>

namespace sotto::bench {
namespace {

// The measure's own constants.
constexpr int StoiRate = 10'000;
constexpr std::size_t StoiWindow = 256;
constexpr std::size_t StoiHop = StoiWindow / 2;
constexpr std::size_t StoiBins = 512;
constexpr std::size_t StoiBands = 15;
constexpr double LowestBandHz = 150;
constexpr std::size_t StoiSegment = 30;
constexpr double SpeechRangeDb = 40;
constexpr double WorstDistortionDb = -15;

using Wave = std::vector<float>;
using Slice = std::array<double, StoiWindow>;
using Segment = std::array<double, StoiSegment>;

std::vector<Slice> windowedSlices(const Wave& wave) {
    Slice hann{};
    for (std::size_t index = 0; index < StoiWindow; ++index)
        hann[index] =
            std::pow(std::sin(std::numbers::pi * static_cast<double>(index + 1) / (StoiWindow + 1)), 2);
    std::vector<Slice> slices;
    for (std::size_t start = 0; start + StoiWindow <= wave.size(); start += StoiHop)
        std::ranges::transform(hann, std::span(wave).subspan(start), slices.emplace_back().begin(),
                               std::multiplies());
    return slices;
}

double lengthOf(std::span<const double> values) {
    return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
}

/// Cuts out of both waves what is a pause in the first.
void dropPauses(Wave& spoken, Wave& heard) {
    const std::array slices{windowedSlices(spoken), windowedSlices(heard)};
    const double threshold =
        lengthOf(std::ranges::max(slices[0], {}, lengthOf)) * std::pow(10, -SpeechRangeDb / 20);
    for (const auto& [wave, from] : {std::pair(&spoken, &slices[0]), std::pair(&heard, &slices[1])}) {
        wave->assign(StoiHop, 0);
        for (std::size_t number = 0; number < from->size(); ++number) {
            if (lengthOf(slices[0][number]) <= threshold)
                continue;
            wave->resize(wave->size() + StoiHop);
            const std::span end = std::span(*wave).last(StoiWindow);
            std::ranges::transform(end, (*from)[number], end.begin(),
                                   [](float sum, double value) { return sum + static_cast<float>(value); });
        }
    }
}

/// For each third of an octave, its magnitude in each slice.
std::array<std::vector<double>, StoiBands> bandEnvelopes(const Wave& wave) {
    std::array<std::complex<double>, StoiBins> turns;
    for (std::size_t index = 0; index < StoiBins; ++index)
        turns[index] = std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(index) / StoiBins);
    const auto firstBin = [](std::size_t band) {
        const double edge = LowestBandHz * std::exp2((2 * static_cast<double>(band) - 1) / 6);
        return static_cast<std::size_t>(std::lround(edge * StoiBins / StoiRate));
    };
    std::array<std::vector<double>, StoiBands> envelopes;
    for (const Slice& slice : windowedSlices(wave)) {
        for (std::size_t band = 0; band < StoiBands; ++band) {
            double power = 0;
            for (std::size_t bin = firstBin(band), end = firstBin(band + 1); bin < end; ++bin) {
                std::complex<double> sum;
                for (std::size_t index = 0; index < StoiWindow; ++index)
                    sum += slice[index] * turns[bin * index % StoiBins];
                power += std::norm(sum);
            }
            envelopes[band].push_back(std::sqrt(power));
        }
    }
    return envelopes;
}

double correlate(Segment spoken, Segment heard) {
    constexpr double Tiny = 1e-12;
    const double scale = lengthOf(spoken) / (lengthOf(heard) + Tiny);
    const double ceiling = 1 + std::pow(10, -WorstDistortionDb / 20);
    for (std::size_t index = 0; index < StoiSegment; ++index)
        heard[index] = std::min(heard[index] * scale, spoken[index] * ceiling);
    for (Segment* segment : {&spoken, &heard}) {
        const double mean = std::reduce(segment->begin(), segment->end()) / StoiSegment;
        for (double& value : *segment)
            value -= mean;
    }
    return std::inner_product(spoken.begin(), spoken.end(), heard.begin(), 0.0) /
           (lengthOf(spoken) * lengthOf(heard) + Tiny);
}

} // namespace

double stoi(SoundView spoken, SoundView heard) {
    ensure(spoken.size() == heard.size() && spoken.size() >= samplesIn(1s),
           "STOI needs two sounds of one length.");
    Wave reference = resampled(spoken, StoiRate);
    Wave degraded = resampled(heard, StoiRate);
    dropPauses(reference, degraded);
    const auto from = bandEnvelopes(reference);
    const auto to = bandEnvelopes(degraded);

    double sum = 0;
    int count = 0;
    for (std::size_t band = 0; band < StoiBands; ++band) {
        for (std::size_t start = 0; start + StoiSegment <= from[band].size(); ++start, ++count) {
            std::array<Segment, 2> segments{};
            std::copy_n(&from[band][start], StoiSegment, segments[0].begin());
            std::copy_n(&to[band][start], StoiSegment, segments[1].begin());
            sum += correlate(segments[0], segments[1]);
        }
    }
    ensure(count > 0, "STOI needs more speech.");
    return sum / count;
}

} // namespace sotto::bench
