#include "common/crypto/argon2id.h"

#include <argon2.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

namespace sotto::crypto {
namespace {

// Room for RFC 9106's first recommendation, while a damaged file cannot ask for hours or all memory.
constexpr Argon2Cost HighestCost{.memoryKib = 2 * 1024 * 1024, .passes = 32, .lanes = 16};

#ifdef __linux__
/// Argon2 reads its memory at random, and huge pages spare it most page faults and TLB misses.
int mapMemory(std::uint8_t** memory, std::size_t size) {
    void* mapped = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) {
        *memory = nullptr;
        return ARGON2_MEMORY_ALLOCATION_ERROR;
    }
    ::madvise(mapped, size, MADV_HUGEPAGE);
    *memory = static_cast<std::uint8_t*>(mapped);
    return ARGON2_OK;
}

/// The library has wiped it by then.
void unmapMemory(std::uint8_t* memory, std::size_t size) {
    ::munmap(memory, size);
}
#else
// The library then allocates by itself.
constexpr allocate_fptr mapMemory = nullptr;
constexpr deallocate_fptr unmapMemory = nullptr;
#endif

} // namespace

Result<> argon2id(ByteView passphrase, ByteView salt, const Argon2Cost& cost, KeyOutput output) {
    if (cost.memoryKib > HighestCost.memoryKib || cost.passes > HighestCost.passes ||
        cost.lanes > HighestCost.lanes)
        return ErrorCode::Malformed;
    // Under the default flags, the library only reads passphrase and salt.
    argon2_context context{.out = output.data(),
                           .outlen = KeyOutput::extent,
                           .pwd = const_cast<std::uint8_t*>(unsignedData(passphrase)),
                           .pwdlen = static_cast<std::uint32_t>(passphrase.size()),
                           .salt = const_cast<std::uint8_t*>(unsignedData(salt)),
                           .saltlen = static_cast<std::uint32_t>(salt.size()),
                           .t_cost = cost.passes,
                           .m_cost = cost.memoryKib,
                           .lanes = cost.lanes,
                           .threads = cost.lanes,
                           .version = ARGON2_VERSION_13,
                           .allocate_cbk = mapMemory,
                           .free_cbk = unmapMemory,
                           .flags = ARGON2_DEFAULT_FLAGS};
    const int status = argon2id_ctx(&context);
    if (status == ARGON2_MEMORY_ALLOCATION_ERROR || status == ARGON2_THREAD_FAIL)
        return Error{
            ErrorCode::CryptoUnavailable,
            u"There is too little memory to check the passphrase. Close other programs and try again."_s};
    if (status != ARGON2_OK)
        return ErrorCode::Malformed;
    return {};
}

} // namespace sotto::crypto
