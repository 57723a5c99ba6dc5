#pragma once

#include "common/crypto/provider.h"

namespace sotto::bench {

/// GcmUtils::encryptAndTag() as it is most often written: the same cipher and the same source of nonces, with
/// the result put together byte by byte in a QDataStream. It exists only to be measured against.
QByteArray encryptAndTagByStream(const crypto::Provider& provider, crypto::Gcm& gcm, ByteView plaintext,
                                 ByteView associated);

} // namespace sotto::bench
