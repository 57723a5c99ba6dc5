#pragma once

#include "client/decoders/shared/job.h"

namespace sotto::decoders {

/// Comes before Job::take().
void loadPictureFormats();
/// Gives a PNG, JPEG, GIF, WebP or HEIC, upright. One with too many pixels is refused before any is decoded.
void giveFrames(Job& job);

} // namespace sotto::decoders
