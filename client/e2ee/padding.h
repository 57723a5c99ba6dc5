#pragma once

#include "common/base/secret.h"

namespace sotto::e2ee {

/// `json`, followed by spaces up to 256, 512, 1,024 or 2,048 bytes, or a multiple of 4,096.
SecretBytes padded(ByteView json);
void removePadding(SecretBytes& plaintext);

} // namespace sotto::e2ee
