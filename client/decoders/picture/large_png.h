#pragma once

#include "common/base/bytes.h"

#include <QImage>

namespace sotto::decoders {

/// Decodes a PNG row by row, and averages it down to `size`, which is no larger than the picture. Memory goes
/// by `size` alone. Null if the file is damaged.
QImage decodeLargePng(ByteView png, QSize size);

} // namespace sotto::decoders
