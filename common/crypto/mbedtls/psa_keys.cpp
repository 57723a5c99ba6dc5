#include "common/crypto/mbedtls/psa_keys.h"

#include "common/crypto/fork_count.h"
#include "common/crypto/require.h"

#include <mbedtls/version.h>

#include <atomic>
#include <mutex>

#if MBEDTLS_VERSION_NUMBER < 0x03060000 || !defined(MBEDTLS_THREADING_C)
#error                                                                                                       \
    "Sotto needs mbedTLS 3.6 or later, with MBEDTLS_THREADING_C. On Debian 12, scripts/build-crypto builds it."
#endif

namespace sotto::crypto::psa {
namespace {

psa_key_attributes_t attributesOf(const KeyPolicy& policy) {
    psa_key_attributes_t attributes = psa_key_attributes_init();
    psa_set_key_type(&attributes, policy.type);
    psa_set_key_usage_flags(&attributes, policy.usage);
    psa_set_key_algorithm(&attributes, policy.algorithm);
    return attributes;
}

} // namespace

bool start() {
    static std::atomic<qint64> startedAt = -1;
    static std::mutex starting;
    const unsigned forks = forkCount();
    if (startedAt == forks)
        return true;
    const std::scoped_lock lock(starting);
    if (startedAt != forks) {
        mbedtls_psa_crypto_free();
        startedAt = psa_crypto_init() == PSA_SUCCESS ? qint64{forks} : -1;
    }
    return startedAt == forks;
}

void requireStarted() {
    require(start(), "mbedTLS set-up");
}

LoadedKey::LoadedKey(const KeyPolicy& policy, ByteView material) {
    requireStarted();
    const psa_key_attributes_t attributes = attributesOf(policy);
    const psa_status_t status = psa_import_key(&attributes, unsignedData(material), material.size(), &m_id);
    require(status != PSA_ERROR_INSUFFICIENT_MEMORY, "key import");
}

LoadedKey::LoadedKey(const KeyPolicy& policy, std::size_t bits) {
    requireStarted();
    psa_key_attributes_t attributes = attributesOf(policy);
    psa_set_key_bits(&attributes, bits);
    require(psa_generate_key(&attributes, &m_id) == PSA_SUCCESS, "key generation");
}

LoadedKey::~LoadedKey() {
    psa_destroy_key(m_id);
}

int LoadedKey::bits() const {
    psa_key_attributes_t attributes = psa_key_attributes_init();
    const bool known = psa_get_key_attributes(m_id, &attributes) == PSA_SUCCESS;
    const std::size_t bits = known ? psa_get_key_bits(&attributes) : 0;
    psa_reset_key_attributes(&attributes);
    return static_cast<int>(bits);
}

} // namespace sotto::crypto::psa
