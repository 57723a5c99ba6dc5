#pragma once

#include "common/base/encoding.h"
#include "common/crypto/types.h"

namespace sotto::e2ee {

inline void writeKeyPair(SecretWriter& writer, const crypto::X25519KeyPair& pair) {
    writer.raw(pair.privateKey.view()).raw(pair.publicKey);
}

inline crypto::X25519KeyPair readKeyPair(Reader& reader) {
    return {reader.secret<crypto::X25519Private>(), reader.fixed<crypto::X25519Public>()};
}

} // namespace sotto::e2ee
