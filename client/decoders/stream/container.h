#pragma once

#include "client/decoders/shared/job.h"

namespace sotto::decoders {

/// Gives the sound and the pictures of a recording, in the order in which they lie in it. The process ends
/// afterwards, so nothing is freed.
void giveStreams(const Job& job);

} // namespace sotto::decoders
