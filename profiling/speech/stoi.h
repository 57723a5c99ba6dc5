#pragma once

#include "profiling/speech/sound.h"

namespace sotto::bench {

/// The short-time objective intelligibility of Taal, Hendriks, Heusdens and Jensen (2011): near 1 if `heard`
/// is as easy to understand as `spoken`, near 0 if it is unrelated. The two are aligned, equally long, and
/// hold at least a second of speech.
double stoi(SoundView spoken, SoundView heard);

} // namespace sotto::bench
