#pragma once

#include <QtGlobal>

namespace sotto::crypto {

/// Ends the program after a failure that no input can cause: to go on could expose a key or a message.
inline void require(bool holds, const char* operation) {
    if (!holds) [[unlikely]]
        qFatal("Cryptography failed in %s. Check the free memory and the installed libraries.", operation);
}

} // namespace sotto::crypto
