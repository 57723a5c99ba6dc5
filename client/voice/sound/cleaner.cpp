#include "client/voice/sound/cleaner.h"

#include <modules/audio_processing/include/audio_processing.h>

#include <cmath>

namespace sotto::voice {
namespace {

using CleaningConfig = webrtc::AudioProcessing::Config;

/// A block that loses less than this many dB, and is no mere trace, holds a voice of this room.
constexpr int MostLossOfAVoice = 6;
constexpr int SoftestVoice = 35;
constexpr int VoiceHold = 200ms / BlockTime;
/// The gain follows only speech that lasts this many blocks, and not a click or a cough.
constexpr int ShortestSpeech = 12;

webrtc::AudioProcessing* makeStage(CleaningConfig config) {
    webrtc::AudioProcessing* stage = webrtc::AudioProcessingBuilder().Create();
    stage->AddRef();
    config.residual_echo_detector.enabled = false;
    stage->ApplyConfig(config);
    return stage;
}

void releaseStage(webrtc::AudioProcessing* stage) {
    stage->Release();
}

CleaningConfig cancellerConfig() {
    CleaningConfig config;
    config.echo_canceller.enabled = true;
    config.noise_suppression.enabled = true;
    return config;
}

CleaningConfig levellerConfig() {
    CleaningConfig config;
    config.gain_controller2.enabled = true;
    auto& gain = config.gain_controller2.adaptive_digital;
    gain.enabled = true;
    gain.level_estimator_adjacent_speech_frames_threshold = ShortestSpeech;
    // A room's noise is not raised to where it would count as speech.
    gain.max_output_noise_level_dbfs = -60;
    return config;
}

} // namespace

Cleaner::Cleaner()
    : m_canceller(makeStage(cancellerConfig()), releaseStage),
      m_leveller(makeStage(levellerConfig()), releaseStage) {}

Block Cleaner::clean(const Block& captured, const Block& played) {
    const webrtc::StreamConfig format(SampleRate, 1);
    Block cleaned{};
    m_canceller->ProcessReverseStream(played.data(), format, format, cleaned.data());
    m_canceller->ProcessStream(captured.data(), format, format, cleaned.data());

    std::ranges::rotate(m_captured, m_captured.begin() + 1);
    m_captured.back() = loudnessOf(captured);
    const bool isVoice =
        loudnessOf(cleaned) > std::max(std::ranges::max(m_captured) - MostLossOfAVoice, SoftestVoice);
    const bool wasLevelled = m_voiceHold > 0;
    m_voiceHold = isVoice ? VoiceHold : std::max(m_voiceHold - 1, 0);
    const bool isLevelled = m_voiceHold > 0;
    if (!isLevelled && !wasLevelled)
        return cleaned;
    Block levelled{};
    m_leveller->ProcessStream(cleaned.data(), format, format, levelled.data());
    for (int index = 0; index < BlockSize && isLevelled != wasLevelled; ++index) {
        const float share = static_cast<float>(isLevelled ? index : BlockSize - index) / BlockSize;
        levelled[index] = toSample(
            std::lerp(static_cast<float>(cleaned[index]), static_cast<float>(levelled[index]), share));
    }
    return levelled;
}

} // namespace sotto::voice
