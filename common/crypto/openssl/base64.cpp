#include "common/crypto/base64.h"

#include <openssl/evp.h>

namespace sotto::crypto {

void writeBase64(ByteView bytes, char* text) {
    EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text), unsignedData(bytes),
                    static_cast<int>(bytes.size()));
}

QByteArray base64Of(ByteView bytes) {
    // A QByteArray has room for the zero.
    QByteArray text(base64Size(bytes.size()), Qt::Uninitialized);
    if (!text.isEmpty())
        writeBase64(bytes, text.data());
    return text;
}

} // namespace sotto::crypto
