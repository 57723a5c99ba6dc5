#pragma once

#include "common/base/bytes.h"

namespace sotto::crypto {

/// As QByteArray::toBase64(), in a third of its instructions.
QByteArray base64Of(ByteView bytes);

} // namespace sotto::crypto
