#include "client/e2ee/padding.h"

#include <algorithm>

namespace sotto::e2ee {

SecretBytes padded(ByteView json) {
    constexpr qsizetype Smallest = 256;
    constexpr qsizetype Step = 4096;
    qsizetype bucket = Smallest;
    while (bucket < json.size())
        bucket += std::min(bucket, Step);

    SecretBytes plaintext(bucket);
    const MutableBytes bytes = plaintext.writable();
    std::fill(std::copy_n(unsignedData(json), json.size(), bytes.begin()), bytes.end(), ' ');
    return plaintext;
}

void removePadding(SecretBytes& plaintext) {
    const std::string_view text(plaintext.view().data(), plaintext.size());
    plaintext.truncate(static_cast<qsizetype>(text.find_last_not_of(' ')) + 1);
}

} // namespace sotto::e2ee
