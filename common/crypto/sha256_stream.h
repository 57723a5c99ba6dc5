#pragma once

#include "common/crypto/types.h"

namespace sotto::crypto {

/// The SHA-256 of data that comes in pieces, from Provider::sha256Stream(). One thread uses an object at a
/// time.
class Sha256Stream {
public:
    virtual ~Sha256Stream() = default;

    virtual void add(ByteView bytes) = 0;
    /// The hash of all that was added so far. More may be added afterwards.
    virtual Digest digest() const = 0;
};

} // namespace sotto::crypto
