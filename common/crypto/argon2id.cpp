#include "common/crypto/argon2id.h"

#include <argon2.h>

namespace sotto::crypto {
namespace {

// Room for RFC 9106's first recommendation, while a damaged file cannot ask for hours or all memory.
constexpr Argon2Cost HighestCost{.memoryKib = 2 * 1024 * 1024, .passes = 32, .lanes = 16};

} // namespace

Result<> argon2id(ByteView passphrase, ByteView salt, const Argon2Cost& cost, KeyOutput output) {
    if (cost.memoryKib > HighestCost.memoryKib || cost.passes > HighestCost.passes ||
        cost.lanes > HighestCost.lanes)
        return ErrorCode::Malformed;
    const int status =
        argon2id_hash_raw(cost.passes, cost.memoryKib, cost.lanes, passphrase.data(), passphrase.size(),
                          salt.data(), salt.size(), output.data(), output.size());
    if (status == ARGON2_MEMORY_ALLOCATION_ERROR || status == ARGON2_THREAD_FAIL)
        return Error{
            ErrorCode::CryptoUnavailable,
            u"There is too little memory to check the passphrase. Close other programs and try again."_s};
    if (status != ARGON2_OK)
        return ErrorCode::Malformed;
    return {};
}

} // namespace sotto::crypto
