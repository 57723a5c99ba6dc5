#pragma once

#include "common/crypto/types.h"

namespace sotto::crypto {

/// HMAC-SHA256 under one key at a time, which spares the keying of each MAC. One thread uses an object at a
/// time.
class Hmac {
public:
    virtual ~Hmac() = default;

    /// Leaves no trace of the key before.
    virtual void setKey(KeyView key) = 0;
    virtual void compute(ByteView message, KeyOutput output) = 0;
};

/// In constant time.
bool isSameKey(KeyView one, KeyView other);

} // namespace sotto::crypto
