#include "client/voice/sound/cleaner.h"

#include <speex/speex_echo.h>
#include <speex/speex_preprocess.h>

namespace sotto::voice {

Cleaner::Cleaner()
    : m_echo(speex_echo_state_init(BlockSize, LongestEcho / BlockTime * BlockSize), speex_echo_state_destroy),
      m_noise(speex_preprocess_state_init(BlockSize, SampleRate), speex_preprocess_state_destroy) {
    int rate = SampleRate;
    speex_echo_ctl(m_echo.get(), SPEEX_ECHO_SET_SAMPLING_RATE, &rate);
    // With this, the suppressor also takes out the echo that the filter leaves.
    speex_preprocess_ctl(m_noise.get(), SPEEX_PREPROCESS_SET_ECHO_STATE, m_echo.get());
}

Block Cleaner::clean(const Block& captured, const Block& played) {
    Block cleaned{};
    speex_echo_cancellation(m_echo.get(), captured.data(), played.data(), cleaned.data());
    speex_preprocess_run(m_noise.get(), cleaned.data());
    return cleaned;
}

} // namespace sotto::voice
