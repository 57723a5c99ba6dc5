#include "client/e2ee/padding.h"

#include <algorithm>
#include <bit>

namespace sotto::e2ee {

SecretBytes padded(ByteView json) {
    constexpr std::size_t Smallest = 256;
    constexpr std::size_t Step = 4096;
    const std::size_t size = json.size();
    const std::size_t bucket =
        size <= Step ? std::max(Smallest, std::bit_ceil(size)) : (size + Step - 1) / Step * Step;

    SecretBytes plaintext(static_cast<qsizetype>(bucket));
    const MutableBytes bytes = plaintext.writable();
    std::memcpy(bytes.data(), json.data(), size);
    std::ranges::fill(bytes.subspan(size), ' ');
    return plaintext;
}

void removePadding(SecretBytes& plaintext) {
    const std::string_view text(plaintext.view().data(), plaintext.size());
    plaintext.truncate(static_cast<qsizetype>(text.find_last_not_of(' ')) + 1);
}

} // namespace sotto::e2ee
