#pragma once

#include "client/voice/sound/samples.h"

#include <QByteArray>

namespace sotto::voice {

/// Opus in Ogg, made in memory. Empty if that fails.
QByteArray encodeVoiceNote(std::span<const Sample> samples);
/// The loudest sample of each of `count` equal parts, with the loudest of all as 255.
QByteArray waveformOf(std::span<const Sample> samples, qsizetype count);

} // namespace sotto::voice
