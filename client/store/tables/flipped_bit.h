#pragma once

#include "common/base/bytes.h"

namespace sotto::store {

/// `bytes` with the one bit changed that makes `isAuthentic` accept them, if there is such a bit.
template <typename Check>
std::optional<QByteArray> withoutFlippedBit(QByteArray bytes, const Check& isAuthentic) {
    for (std::uint8_t& byte : mutableBytes(bytes)) {
        for (unsigned bit = 1; bit <= 0x80; bit <<= 1) {
            byte = static_cast<std::uint8_t>(byte ^ bit);
            if (isAuthentic(ByteView(bytes)))
                return bytes;
            byte = static_cast<std::uint8_t>(byte ^ bit);
        }
    }
    return std::nullopt;
}

} // namespace sotto::store
