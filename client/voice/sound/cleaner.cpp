#include "client/voice/sound/cleaner.h"

#include <modules/audio_processing/include/audio_processing.h>

namespace sotto::voice {

Cleaner::Cleaner()
    : m_processing(webrtc::AudioProcessingBuilder().Create(),
                   [](webrtc::AudioProcessing* processing) { processing->Release(); }) {
    m_processing->AddRef();
    webrtc::AudioProcessing::Config config;
    config.echo_canceller.enabled = true;
    config.residual_echo_detector.enabled = false;
    config.noise_suppression.enabled = true;
    config.gain_controller2.enabled = true;
    config.gain_controller2.adaptive_digital.enabled = true;
    // A quiet room is not raised to where it would count as speech.
    config.gain_controller2.adaptive_digital.max_output_noise_level_dbfs = -60;
    m_processing->ApplyConfig(config);
}

Block Cleaner::clean(const Block& captured, const Block& played) {
    const webrtc::StreamConfig format(SampleRate, 1);
    Block cleaned{};
    m_processing->ProcessReverseStream(played.data(), format, format, cleaned.data());
    m_processing->ProcessStream(captured.data(), format, format, cleaned.data());
    return cleaned;
}

} // namespace sotto::voice
