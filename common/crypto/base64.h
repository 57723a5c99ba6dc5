#pragma once

#include "common/base/bytes.h"

namespace sotto::crypto {

constexpr qsizetype base64Size(qsizetype bytes) {
    return (bytes + 2) / 3 * 4;
}

/// As QByteArray::toBase64(), in a third of its instructions. `text` gets base64Size() characters and a zero.
void writeBase64(ByteView bytes, char* text);
QByteArray base64Of(ByteView bytes);

} // namespace sotto::crypto
