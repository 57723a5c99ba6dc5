#pragma once

#include "common/base/bytes.h"

#include <QImage>

namespace sotto::decoders {

/// Where its codecs are plug-ins, as on Debian 13, a confined process could not load them.
void loadHeicCodecs();
/// The main picture of a HEIC or AVIF file, upright. Null if it is none, or has more pixels than that.
QImage decodeHeic(ByteView file, qint64 mostPixels);

} // namespace sotto::decoders
