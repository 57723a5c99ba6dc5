#pragma once

#include "common/base/bytes.h"

#include <QSize>

namespace sotto::core {

/// The size at which a PNG, GIF or JPEG image is shown, and an empty size for anything else. The core links
/// no image decoder, and a preview's place has to be known before the image has come.
QSize imageSize(ByteView content);

} // namespace sotto::core
