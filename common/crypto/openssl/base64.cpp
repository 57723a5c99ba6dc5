#include "common/crypto/base64.h"

#include <openssl/evp.h>

namespace sotto::crypto {

QByteArray base64Of(ByteView bytes) {
    // It ends with a zero.
    QByteArray text(((bytes.size() + 2) / 3 * 4) + 1, Qt::Uninitialized);
    text.truncate(
        EVP_EncodeBlock(mutableBytes(text).data(), unsignedData(bytes), static_cast<int>(bytes.size())));
    return text;
}

} // namespace sotto::crypto
