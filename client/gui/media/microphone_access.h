#pragma once

#include <QAudioDevice>

namespace sotto::gui {

/// Whether the sound server refuses to record from this device, as it does in a sandbox without that
/// permission. Ask before QAudioSource::start(), which in Qt 6.4 never returns from a refusal.
bool isRefused(const QAudioDevice& microphone);

} // namespace sotto::gui
